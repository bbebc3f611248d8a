import { isUtf8 } from 'node:buffer';
import { createRequire } from 'node:module';

// Loaded on demand: nearly every file is UTF-8, and start-up time counts.
const iconv = (): typeof import('iconv-lite') => createRequire(import.meta.url)('iconv-lite');
const BY_MARK: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

export interface Decoded {
  /** A byte order mark stays in the text, so that it is written back. */
  text: string;
  encoding: string;
}

export function decode(bytes: Buffer): Decoded {
  if (isUtf8(bytes)) return { text: bytes.toString(), encoding: 'utf-8' };
  const encoding = BY_MARK[bytes.toString('hex', 0, 2)] ?? 'windows-1252';
  return { text: iconv().decode(bytes, encoding, { stripBOM: false }), encoding };
}

/** `text` in the encoding of `original`, or nothing if a byte or a character would be lost. */
export function encodeLike(original: Buffer, text: string): Buffer | undefined {
  const { text: before, encoding } = decode(original);
  if (encoding === 'utf-8') return Buffer.from(text);
  const bytes = iconv().encode(text, encoding);
  return iconv().encode(before, encoding).equals(original) && decode(bytes).text === text ? bytes : undefined;
}
