import { basename, extname, resolve } from 'node:path';
import type { Case, MatrixInfo } from '../model/case.ts';
import { version } from '../model/steps/fields.ts';
import { unknown } from '../util/wording.ts';
import { readClients } from './clients.ts';
import { readExpectation } from './expectation.ts';
import { Field, isMapping } from './field.ts';
import { combinations, firstChoices, type GridValue, wordsOf } from './grid.ts';
import { LIMITS } from './limits.ts';
import { readPathItems } from './path.ts';
import { WrittenCase, WrittenMatrix } from './schema.ts';
import { readCluster, readUpgrade } from './settings.ts';

/** The ids that a matrix may name. */
export interface KnownIds {
  signatures: string[];
  triggers: string[];
  /** What a failure can happen `during`: the actions, and the invariants. */
  failing: string[];
}

interface Context {
  root: Field;
  written: WrittenMatrix;
  matrix: MatrixInfo;
  known: KnownIds;
}

/** The matrix is a file's text, or the data that such a text would hold. */
export function parseMatrix(source: string | object, file: string, builtIn: KnownIds): Case[] {
  const root = withoutAnchorKeys(
    typeof source === 'string' ? Field.root(source, file) : Field.of(source, file),
  );
  const written = root.parse(WrittenMatrix);
  const { title, issue } = written;
  const matrix = { name: basename(file, extname(file)), file: resolve(file), title, issue };
  const context = { root, written, matrix, known: withDeclared(builtIn, root, written) };

  const cases = new Map<string, Case>();
  for (const field of root.child('cases').children()) {
    for (const row of combinations(root, field)) {
      const next = readCase(context, field, row);
      // Cases with no name may differ only in their settings.
      if (cases.has(next.name) && field.child('name').value === undefined)
        next.name += `#${cases.size + 1}`;
      if (cases.has(next.name)) field.refuse(`two cases are named "${next.name}"`);
      if (cases.size === LIMITS.cases) field.refuse(`the limit is ${LIMITS.cases} cases`);
      cases.set(next.name, next);
    }
  }
  return [...cases.values()];
}

/** Top-level keys that begin with `x-` are free for anchors, as in Compose files. */
function withoutAnchorKeys(root: Field): Field {
  if (!isMapping(root.value)) return root.refuse('a matrix must be a map with the key `cases`');
  const entries = Object.entries(root.value).filter(([key]) => !key.startsWith('x-'));
  return root.holding(Object.fromEntries(entries));
}

function withDeclared(builtIn: KnownIds, root: Field, written: WrittenMatrix): KnownIds {
  const declared: string[] = [];
  for (const [index, { id, during }] of (written.signatures ?? []).entries()) {
    const field = root.child('signatures').child(index);
    if (declared.includes(id)) field.refuse('this id is declared twice');
    if (during !== undefined && !builtIn.failing.includes(during))
      field.child('during').refuse(unknown('action', during, builtIn.failing));
    declared.push(id);
  }
  return { ...builtIn, signatures: [...builtIn.signatures, ...declared] };
}

function readCase(
  { root, written, matrix, known }: Context,
  listed: Field,
  row: GridValue[],
): Case {
  const shared = root
    .holding({ cluster: written.cluster, upgrade: written.upgrade })
    .choosing([...row, ...firstChoices(root)]);
  const field = listed.choosing(row);
  const own = field.parse(WrittenCase);
  const upgrade = readUpgrade(shared, field);
  const path = field.child('path');

  const requires = (own.requires === undefined ? written.requires : own.requires) ?? [];
  const misspelt = requires.find((id) => !known.triggers.includes(id));
  if (misspelt !== undefined) {
    (own.requires ? field : root)
      .child('requires')
      .refuse(unknown('trigger', misspelt, known.triggers));
  }

  const labels = row.map((it) => it.label).join(',');
  const name = [own.name, labels].filter(Boolean).join('/') || own.path.map(wordsOf).join(',');
  const axes = row.map(({ name, value }) => ({ name, value }));
  return {
    matrix,
    name,
    description: own.description,
    seed: own.seed,
    grid: row.length > 0 ? { name: own.name ?? matrix.name, axes } : undefined,
    place: field.place,
    cluster: readCluster(shared, field),
    firstVersion: path.child(0).parse(version),
    path: path
      .children()
      .slice(1)
      .flatMap((item) => readPathItems(item, upgrade)),
    clients: readClients((own.clients === undefined ? root : field).child('clients')),
    requires,
    expect: readExpectation(field, row, known.signatures),
    signatures: written.signatures ?? [],
    images: written.images ?? {},
  };
}
