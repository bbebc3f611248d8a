import type { Node } from 'web-tree-sitter';
import type { Span } from '../document.ts';
import type { Recall } from '../recall.ts';
import { type Definition, findDefinitions } from './definitions.ts';
import type { State } from './enclosures.ts';
import { foldFinder, liesInCode, withoutFolds } from './folds.ts';
import { findHeadings } from './headings.ts';
import type { Language } from './languages.ts';
import { literalKind, type Token, tokensIn } from './tokens.ts';
import { type Source, treeOf } from './trees.ts';

/** Literals that have no opening of their own, so that their first line is inside like any other. */
const STARTS_WITH_ITS_TEXT = /^(code_fence_content|indented_code_block|html_block|uninterpreted)$/;

/** What a parser can tell about one text. */
export class Syntax {
  private readonly found = new Map<boolean, Definition[]>();
  private clean?: boolean;

  constructor(
    readonly language: Language,
    private readonly source: Source,
    private readonly recall: Recall,
    private readonly foldedFrom?: { whole: Syntax; folds: Span[] },
  ) {}

  /** What finds the lines that can be folded in a stretch. Prose and YAML have no statements. */
  foldFinder(): (stretch: Span) => Span[] {
    return this.language.indented && this.language.grammar !== 'python'
      ? () => []
      : foldFinder(this.source, this.language);
  }

  /** Parsed without these lines. Its outline lacks them, and other questions about them go to the whole text. */
  folded(folds: Span[]): Syntax {
    const source = withoutFolds(this.source, folds);
    // The same folds hardly come twice, so nothing is kept for later runs.
    return new Syntax(this.language, source, (_, answer) => answer(), { whole: this, folds });
  }

  /** The syntax of the text with nothing folded. */
  get whole(): Syntax {
    return this.foldedFrom?.whole ?? this;
  }

  private showing([first, last]: Span): Syntax {
    return this.foldedFrom?.folds.some(([start, end]) => start <= last && first <= end) ? this.whole : this;
  }

  private get root(): Node {
    return treeOf(this.language.grammar, this.source).rootNode;
  }

  get isClean(): boolean {
    this.clean ??= this.recall('clean', () => {
      const { root } = this;
      return !root.hasError && (this.foldedFrom?.folds ?? []).every((fold) => liesInCode(root, fold));
    });
    return this.clean;
  }

  get hasHeadings(): boolean {
    return [...this.language.roles.values()].includes('headings');
  }

  /** In the order of the text. The variables inside functions are many, so they come only on request. */
  definitions({ variables = false } = {}): Definition[] {
    const { language, source } = this;
    const find = () =>
      this.hasHeadings
        ? findHeadings(this.root, language, source.lines)
        : findDefinitions(this.root, language, source.lines, variables);
    return this.found.getOrInsertComputed(variables, () => this.recall(`definitions ${variables}`, find));
  }

  tokens(span: Span): Token[] {
    const { root, source } = this.showing(span);
    return tokensIn(root, this.language, source.text, span);
  }

  /** The nodes that hold a line's first character, outermost first. */
  private around(line: number): Node[] {
    const syntax = this.showing([line, line]);
    const start = { row: line - 1, column: Math.max(0, syntax.source.lines[line - 1]?.search(/\S/) ?? 0) };
    const { root } = syntax;
    const inner = root.descendantForPosition(start, { ...start, column: start.column + 1 });
    const nodes: Node[] = [];
    for (let node: Node | null = root; inner && node && node.id !== inner.id;) {
      node = node.childWithDescendant(inner);
      if (node) nodes.push(node);
    }
    return nodes;
  }

  /** Whether a line starts inside a comment or a string. */
  stateAt(line: number): State {
    return this.recall(`state ${line}`, () => this.findStateAt(line));
  }

  private findStateAt(line: number): State {
    let state: State = 'code';
    for (const { type, startPosition } of this.around(line)) {
      if (startPosition.row < line - 1 || STARTS_WITH_ITS_TEXT.test(type))
        state = type === 'template_substitution' ? 'code' : (literalKind(type, this.language) ?? state);
    }
    return state;
  }

  /** The blocks that a line's indentation puts it in, where indentation has meaning. */
  nestingAt(line: number): string {
    if (!this.language.indented) return '';
    const blocks = this.around(line).filter((node) =>
      /^(block|block_mapping|block_sequence|list|block_quote)$/.test(node.type),
    );
    return blocks.map((node) => node.parent?.type).join(' ');
  }
}
