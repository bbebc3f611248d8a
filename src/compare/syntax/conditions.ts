// Lines that `#if 0` and its like switch off. Directives go by lines, and a parser loses those inside an expression.
import { familyOf } from './languages.ts';
import type { Source } from './trees.ts';

const WITH_DIRECTIVES = /^(c|c_sharp|swift|mm?|cuh?|inl|ipp|ino|[gh]lsl|metal|fs[ix]?)$/;
const DIRECTIVE = /^\s*#\s*(?:(if|el)\w*|endif)(.*)/;
const NEVER = /^[\s(]*(0|false)[\s)]*($|&&[^|]*$|\/[/*])/;
const ALWAYS = /^[\s(]*(1|true)[\s)]*($|\/[/*])/;

interface Conditional {
  /** What is around it is off, or an earlier branch is always on. */
  settled: boolean;
  wasOff: boolean;
}

function linesOff(lines: string[]): Uint8Array {
  const off = new Uint8Array(lines.length + 1);
  const open: Conditional[] = [];
  let isOff = false;
  for (const [i, line] of lines.entries()) {
    const [directive, kind, condition = ''] = DIRECTIVE.exec(line) ?? [];
    if (kind === 'if') open.push({ settled: isOff, wasOff: isOff });
    const inner: Conditional | undefined = directive ? open.at(-1) : undefined;
    off[i + 1] = Number(inner ? inner.wasOff : isOff);
    if (!inner) continue;
    isOff = kind ? inner.settled || NEVER.test(condition) : inner.wasOff;
    inner.settled ||= ALWAYS.test(condition);
    if (!kind) open.pop();
  }
  return off;
}

const known = new WeakMap<Source['lines'], Uint8Array>();

export function isSwitchedOff({ file, lines }: Source, line: number): boolean {
  return WITH_DIRECTIVES.test(familyOf(file)) && known.getOrInsertComputed(lines, () => linesOff(lines))[line] === 1;
}
