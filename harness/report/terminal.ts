import { stripVTControlCharacters } from 'node:util';
import stringWidth from 'fast-string-width';
import picocolors from 'picocolors';

/**
 * Text from a user or from etcd, made safe for a terminal or a CI log: one line, with no escape
 * sequence, and nothing that GitHub would take for a workflow command.
 */
export function plain(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\p{Cc}/gu, ' ')
    .replace(/^(\s*):(?=:)/, '$1: ')
    .replaceAll('##[', '## [');
}

/** Lines that are indented under a title. A long one goes on below, a little further in. */
export function block(title: string, lines: string[], stress = (it: string) => it): string {
  return [stress(paragraph(title)), ...lines.map((it) => paragraph(`  ${it}`))].join('\n');
}

/** A text within 100 columns. It keeps its own indentation, and its further lines get more. */
export function paragraph(text: string): string {
  const indent = /^ */.exec(text)?.[0] ?? '';
  const [first = '', ...rest] = wrap(text, indent);
  return [first, ...wrap(rest.join(' '), `${indent}  `)].join('\n');
}

/** Indented lines of at most `width` columns, broken between words. */
export function wrap(text: string, indent = '', width = 100): string[] {
  const lines: string[] = [];
  for (const word of plain(text).split(' ').filter(Boolean)) {
    const longer = `${lines.at(-1) ?? ''} ${word}`;
    if (lines.length > 0 && stringWidth(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(plain(indent + word));
  }
  return lines;
}

/** Columns two spaces apart. Cells may be coloured. */
export function table(rows: string[][]): string {
  const widths = (rows[0] ?? []).map((_, column) =>
    Math.max(...rows.map((row) => stringWidth(row[column] ?? ''))),
  );
  const pad = (cell: string, column: number): string =>
    cell + ' '.repeat((widths[column] ?? 0) - stringWidth(cell));
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

export type Colours = ReturnType<typeof picocolors.createColors>;

export function coloursFor(stream: { isTTY?: boolean }): Colours {
  return picocolors.createColors(wantsColour(stream));
}

export function wantsColour(stream: { isTTY?: boolean }, env = process.env): boolean {
  if (env.NO_COLOR) return false;
  return env.FORCE_COLOR ? env.FORCE_COLOR !== '0' : stream.isTTY === true && env.TERM !== 'dumb';
}
