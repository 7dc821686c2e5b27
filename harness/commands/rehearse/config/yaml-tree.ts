import {
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  parseAllDocuments,
} from 'yaml';
import { at, ReproError } from '../../../util/errors.ts';
import type { Word } from './shell-words.ts';

const DEEPEST = 100;
/** The parser searches the whole document for each. */
const MOST_ALIASES = 100;

/** The parser recurses, and near the end of its stack it can take the process down with it. */
function isNestedTooDeep(text: string): boolean {
  let depth = 0;
  for (const [bracket] of text.matchAll(/[[\]{}]/g)) {
    depth = Math.max(0, depth + ('[{'.includes(bracket) ? 1 : -1));
    if (depth > DEEPEST) return true;
  }
  return new RegExp(`(?:[-?:] +){${DEEPEST}}`).test(text);
}

/** A place in a YAML document. Asking for what is not there gives an empty place. */
export class YamlNode {
  private readonly node: unknown;

  private constructor(
    node: unknown,
    private readonly document: Document,
    private readonly lines: LineCounter,
  ) {
    this.node = isAlias(node) ? node.resolve(document) : node;
  }

  /** The root of each document, read as Go reads it: YAML 1.1, where a repeated key is no error. */
  static parse(file: string, text: string): YamlNode[] {
    if (isNestedTooDeep(text))
      throw new ReproError(at({ file }, 'is nested far deeper than any config'));
    if ((text.match(/[\s[{,]\*[^\s.]/g)?.length ?? 0) > MOST_ALIASES) {
      throw new ReproError(at({ file }, `has more than ${MOST_ALIASES} aliases`));
    }
    const lineCounter = new LineCounter();
    // A pretty error quotes the line, which may hold a secret.
    const options = { version: '1.1', uniqueKeys: false, prettyErrors: false } as const;
    return parseAllDocuments(text, { ...options, lineCounter }).map((document) => {
      const [error] = document.errors;
      if (!error) return new YamlNode(document.contents, document, lineCounter);
      const { line } = lineCounter.linePos(error.pos[0]);
      throw new ReproError(at({ file, line }, `not valid YAML: ${error.message}`));
    });
  }

  get(...path: string[]): YamlNode {
    return path.reduce<YamlNode>(
      (parent, key) =>
        parent.entries().findLast(([it]) => it.text === key)?.[1] ?? this.child(undefined),
      this,
    );
  }

  entries(): [Word, YamlNode][] {
    if (!isMap(this.node)) return [];
    return this.node.items.map((it) => [this.child(it.key).word(), this.child(it.value)]);
  }

  items(): YamlNode[] {
    return isSeq(this.node) ? this.node.items.map((it) => this.child(it)) : [];
  }

  /** A scalar's value as YAML types it. */
  get value(): unknown {
    return isScalar(this.node) ? this.node.value : undefined;
  }

  /** A scalar as it is written, less its quotes. Anything else is empty. */
  word(): Word {
    if (!isScalar(this.node)) return { text: '', line: 1 };
    const isBlock = this.node.type?.startsWith('BLOCK');
    const line = this.lines.linePos(this.node.range?.[0] ?? 0).line + (isBlock ? 1 : 0);
    return { text: this.value === null ? '' : (this.node.source ?? ''), line };
  }

  private child(node: unknown): YamlNode {
    return new YamlNode(node, this.document, this.lines);
  }
}
