import { writeFileSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';

/** The file is afterwards wholly old or wholly new, with the mode and owner that it had. */
export function writeAtomically(file: string, content: Buffer | string, { fsync = true } = {}): void {
  // The library would write once and miss a short write on a full disk; writeFileSync goes on until it fails.
  writeFileAtomic.sync(file, '', { fsync, tmpfileCreated: (temporary) => writeFileSync(temporary, content) });
}
