// Finds the PromQL queries in Prometheus rules and Grafana dashboards, however they are wrapped.
import type { BrokenQuery } from '../model/comparison.ts';
import { allInOrder } from '../util/async.ts';
import { at, type Place, ReproError } from '../util/errors.ts';
import { unique } from '../util/lists.ts';
import { readText } from '../util/text.ts';
import { type Trail, YamlNode } from '../util/yaml.ts';

export interface Query {
  kind: BrokenQuery['kind'];
  /** The name or the title that its author gave it. */
  name: string;
  place: Place;
  promql: string;
  /** The labels that its annotations, its legend or its choices are made of. */
  shownLabels: string[];
}

const MOST_BYTES = 16 * 2 ** 20;
const MOST_ALIASES = 10_000;

export async function readQueries(files: string[]): Promise<Query[]> {
  const read = unique(files).map(async (file) => {
    const queries = queriesIn(file, await readText(file, MOST_BYTES));
    if (queries.length > 0) return queries;
    throw new ReproError(
      at(
        { file },
        'has no PromQL query. Give Prometheus rules, a PrometheusRule or the JSON of a Grafana dashboard',
      ),
    );
  });
  return (await allInOrder(read)).flat();
}

type Fields = Record<string, unknown>;

/** JSON is YAML too, so one parser gives the lines of both. */
export function queriesIn(file: string, text: string): Query[] {
  return YamlNode.parse(file, text, { merge: true, uniqueKeys: false }).flatMap((root) => {
    const walk = (value: unknown, trail: Trail, above: Fields[]): Query[] => {
      if (Array.isArray(value))
        return value.flatMap((it, index) => walk(it, [...trail, index], above));
      if (!isFields(value)) return [];
      const placeOf = (...keys: string[]): Place => root.placeOf([...trail, ...keys]);
      const found = queryOf(value, above, trail);
      if (found) return [{ ...found.query, place: placeOf(found.key) }];
      const rule = value.alert ?? value.record;
      if (typeof rule === 'string' && trail.at(-2) === 'rules') {
        const cause = `the rule "${rule}" has no query under \`expr\`. If the file is a template, give what it renders to`;
        throw new ReproError(at(placeOf(), cause));
      }
      return [
        ...embeddedIn(value).flatMap(([keys, inner]) => queriesWithin(placeOf(...keys), inner)),
        ...Object.entries(value).flatMap(([key, it]) =>
          walk(it, [...trail, key], [value, ...above]),
        ),
      ];
    };
    return walk(root.data(MOST_ALIASES), [], []);
  });
}

/** The files that a ConfigMap holds, or the dashboard of a GrafanaDashboard, by where they stand. */
function embeddedIn({ kind, data, spec }: Fields): [keys: string[], text: string][] {
  if (kind === 'GrafanaDashboard' && isFields(spec)) return [[['spec', 'json'], textOf(spec.json)]];
  if (kind !== 'ConfigMap' || !isFields(data)) return [];
  return Object.entries(data)
    .filter(([, it]) => /\bexpr\b/.test(textOf(it)))
    .map(([name, it]) => [['data', name], textOf(it)]);
}

/** A file within a file is written as a block under its key, or else on the key's one line. */
function queriesWithin({ file, line = 1 }: Place, text: string): Query[] {
  return queriesIn(file, '\n'.repeat(text.includes('\n') ? line : line - 1) + text);
}

type Found = { key: string; query: Omit<Query, 'place'> };

function queryOf(fields: Fields, above: Fields[], trail: Trail): Found | undefined {
  if (isLoki(fields.datasource ?? above[0]?.datasource)) return undefined;
  if (trail.includes('templating') && 'query' in fields) return variableOf(fields);
  const promql = textOf(fields.expr);
  if (promql.trim() === '') return undefined;

  const isRule = 'alert' in fields || 'record' in fields;
  const shown = isRule
    ? JSON.stringify([fields.annotations, fields.labels]).matchAll(/(?:\$labels|\.Labels)\.(\w+)/g)
    : textOf(fields.legendFormat).matchAll(/\{\{\s*(\w+)\s*\}\}/g);
  const query = {
    ...identityOf(fields, above, trail),
    promql,
    shownLabels: [...shown].map(([, it = '']) => it),
  };
  return { key: 'expr', query };
}

/**
 * Loki's queries stand under the same keys as those of Prometheus. An old dashboard gives only its
 * source's name, which its author chose, so a name that merely mentions Loki proves nothing.
 */
function isLoki(source: unknown): boolean {
  return /^\W*(ds_)?loki\W*$/i.test(textOf(isFields(source) ? source.type : source));
}

function identityOf(fields: Fields, above: Fields[], trail: Trail): Pick<Query, 'kind' | 'name'> {
  if ('alert' in fields) return { kind: 'alert', name: textOf(fields.alert) };
  if ('record' in fields) return { kind: 'recording rule', name: textOf(fields.record) };
  if (trail.includes('annotations')) return { kind: 'annotation', name: textOf(fields.name) };
  const titled = above.find((it) => 'title' in it);
  // Grafana's own alerts keep their queries under `data`, and have a `condition`.
  const kind = titled && 'condition' in titled ? 'alert' : 'panel';
  return { kind, name: textOf(titled?.title) || '(untitled)' };
}

/** Grafana wraps the query of a variable in a function of its own. */
function variableOf({ name, query }: Fields): Found | undefined {
  const text = textOf(isFields(query) ? query.query : query).trim();
  const [, series, label] = /^label_values\((.+),\s*([\w${}]+)\s*\)$/s.exec(text) ?? [];
  const promql = series ?? /^query_result\((.+)\)$/s.exec(text)?.[1];
  if (promql === undefined) return undefined;
  const shownLabels = label ? [label] : [];
  return { key: 'query', query: { kind: 'variable', name: textOf(name), promql, shownLabels } };
}

function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null;
}

function textOf(value: unknown): string {
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}
