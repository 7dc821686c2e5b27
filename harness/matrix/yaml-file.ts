import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
} from 'yaml';
import { at, messageOf, type Place, ReproError } from '../util/errors.ts';
import { LIMITS } from './limits.ts';

/** The keys and indexes that lead to a value. */
export type Trail = readonly PropertyKey[];

/** A parsed YAML file that can tell on which line each value stands. */
export class YamlFile {
  readonly data: unknown;
  private readonly lines = new LineCounter();
  private readonly document: Document;

  constructor(
    text: string,
    readonly file: string,
  ) {
    // Scalars stay text: as a number, the version 3.10 would turn into 3.1.
    this.document = parseDocument(text, {
      schema: 'failsafe',
      customTags: ['null'],
      merge: true,
      prettyErrors: false,
      lineCounter: this.lines,
    });
    const [error] = this.document.errors;
    if (error) {
      const cause =
        error.code === 'MULTIPLE_DOCS' ? 'a matrix is one YAML document' : error.message;
      throw new ReproError(at({ file, line: this.lines.linePos(error.pos[0]).line }, cause));
    }
    try {
      // The round trip refuses an anchor that contains itself.
      const data: unknown = this.document.toJS({ maxAliasCount: LIMITS.aliasExpansion });
      this.data = JSON.parse(JSON.stringify(data));
    } catch (cause) {
      throw new ReproError(at({ file }, `bad anchors: ${messageOf(cause).split('\n')[0] ?? ''}`));
    }
  }

  /** Where the value stands, or the nearest thing around it that exists. */
  placeOf(trail: Trail): Place {
    let node: unknown = this.document.contents;
    let marker = node;
    for (const key of trail) {
      if (isAlias(node)) node = node.resolve(this.document);
      if (isSeq(node) && typeof key === 'number' && key in node.items) {
        marker = node = node.items[key];
        continue;
      }
      const pair = isMap(node) && node.items.find((it) => isScalar(it.key) && it.key.value === key);
      if (!pair) break;
      [marker, node] = [pair.key, pair.value];
    }
    const offset = isNode(marker) ? (marker.range?.[0] ?? 0) : 0;
    return { file: this.file, line: Math.max(1, this.lines.linePos(offset).line) };
  }
}
