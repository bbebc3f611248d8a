import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import type { Parser, Tree } from 'web-tree-sitter';
import { unique } from '../../collections.ts';
import { messageOf } from '../../errors.ts';
import { languageOf } from './languages.ts';

const MOST_PARSE_MS = 20_000;
/** Left to itself the library copies ten times as much, each time that the parser skips ahead or steps back. */
const CHARACTERS_A_READ = 512;
/** The other package's builds of these fail on everyday code, such as Rust's `let … else`. */
const NEWER: Record<string, string> = {
  rust: '@vscode/tree-sitter-wasm/wasm/tree-sitter-rust.wasm',
  c_sharp: '@vscode/tree-sitter-wasm/wasm/tree-sitter-c-sharp.wasm',
};
/** Enough work for V8 to optimise the runtime. */
const EXERCISE = 'a = b(c, "d");\n'.repeat(500);
const parsers = new Map<string, Parser>();
let runtime: typeof import('web-tree-sitter') | undefined;
let starting: Promise<void> | undefined;

/** Must have settled before anything is parsed. Grammars load later, each when it is first needed. */
export function startParsers(): Promise<void> {
  starting ??= (async () => {
    const library = await import('web-tree-sitter');
    await library.Parser.init();
    // The runtime gains from being optimised. On the grammars' huge functions V8 would spend seconds and a gigabyte.
    setFlagsFromString('--no-wasm-dynamic-tiering');
    setFlagsFromString('--no-wasm-tier-up');
    runtime = library;
  })();
  return starting;
}

function loadParser(grammar: string): Parser {
  if (!runtime) throw new Error('tree-sitter did not start');
  const file = createRequire(import.meta.url).resolve(
    NEWER[grammar] ?? `@cursorless/tree-sitter-wasms/out/tree-sitter-${grammar}.wasm`,
  );
  return new runtime.Parser().setLanguage(runtime.Language.loadSync(new WebAssembly.Module(readFileSync(file))));
}

/** A failure throws, so that it is never a finding and never a pass. */
export function parse(grammar: string, text: string, earlier?: Tree): Tree {
  try {
    const deadline = performance.now() + MOST_PARSE_MS;
    const parser = parsers.getOrInsertComputed(grammar, () => loadParser(grammar));
    // The line end is not added to the text, since names that are cut from that copy would keep it in memory.
    const read = (index: number) => (index === text.length ? '\n' : text.slice(index, index + CHARACTERS_A_READ));
    const tree = parser.parse(read, earlier, { progressCallback: () => performance.now() > deadline });
    if (!tree) throw new Error(`it took over ${MOST_PARSE_MS / 1000} s`);
    return tree;
  } catch (error) {
    parsers.delete(grammar); // it would resume the failed parse
    throw new Error(`the ${grammar} parser failed: ${messageOf(error)}`);
  }
}

/** Loads and compiles these files' grammars ahead of need. It never fails: the parse that needs one reports that. */
export async function warmUp(files: string[]): Promise<void> {
  try {
    await startParsers();
    for (const grammar of unique(files.flatMap((file) => languageOf(file)?.grammar ?? []))) {
      if (!parsers.has(grammar)) parse(grammar, EXERCISE).delete();
      await setImmediate();
    }
  } catch {}
}
