import { readFileSync } from 'node:fs';
import { marked } from 'marked';

/** The rows of every table of a page under docs/, each a list of its cells as written. */
export function tableRowsOf(page: string): string[][] {
  const text = readFileSync(new URL(`../../docs/${page}`, import.meta.url), 'utf8');
  return marked
    .lexer(text)
    .flatMap((token) => (token.type === 'table' ? token.rows : []))
    .map((row) => row.map((cell) => cell.text));
}
