// A message of etcd's API as plain data, the same in a matrix, a record and a report.
import { isUtf8 } from 'node:buffer';
import * as z from 'zod';
import { type ApiField, FIELDS } from './messages.ts';

/**
 * Bytes are text, or `{ hex }` if they are not UTF-8, or `{ repeat, times }` for a large value. An
 * integer too large for a number is a decimal string, and an enum is its name.
 */
export type Datum = string | number | boolean | Datum[] | Body;
export interface Body {
  [field: string]: Datum | undefined;
}

export const Datum: z.ZodType<Datum> = z.lazy(() =>
  z.union([z.string(), z.number(), z.boolean(), z.array(Datum), Body]),
);
export const Body: z.ZodType<Body> = z.record(z.string(), Datum.optional());

export function isBody(datum: unknown): datum is Body {
  return typeof datum === 'object' && datum !== null && !Array.isArray(datum);
}

/** The messages that a field holds, whether it repeats or not. */
export function bodiesIn(datum: Datum | undefined): Body[] {
  return [datum ?? []].flat().filter(isBody);
}

export function bytesOf(datum: Datum | undefined): Buffer {
  if (!isBody(datum)) return Buffer.from(typeof datum === 'string' ? datum : '');
  if (typeof datum.hex === 'string') return Buffer.from(datum.hex, 'hex');
  const unit = bytesOf(datum.repeat);
  return Buffer.alloc(unit.length * Number(datum.times), unit);
}

export function fromBytes(bytes: Buffer): Datum {
  return isUtf8(bytes) ? bytes.toString() : { hex: bytes.toString('hex') };
}

export function fromInteger(decimal: string): number | string {
  return Number.isSafeInteger(Number(decimal)) ? Number(decimal) : decimal;
}

/**
 * A copy of a message in which `change` has replaced each value that is not itself a message. A
 * value that it gives no replacement for is left out.
 */
export function mapLeaves(
  message: string,
  body: object,
  change: (value: Datum, field: ApiField, message: string) => unknown,
): Record<string, unknown> {
  const copy: Record<string, unknown> = {};
  for (const field of FIELDS.get(message) ?? []) {
    const value = (body as Partial<Record<string, Datum | null>>)[field.name];
    if (value === undefined || value === null) continue;
    const one = (it: Datum): unknown =>
      FIELDS.has(field.type)
        ? mapLeaves(field.type, it as Body, change)
        : change(it, field, message);
    const changed = Array.isArray(value) ? value.map(one) : one(value);
    if (changed !== undefined) copy[field.name] = changed;
  }
  return copy;
}

/** The same, where the copy is plain data again. */
export function mapBody(
  message: string,
  body: object,
  change: (value: Datum, field: ApiField, message: string) => Datum | undefined,
): Body {
  return mapLeaves(message, body, change) as Body;
}

/** On one line, as YAML's flow style has it: `{ key: a, prev_kv: true }`. */
export function showDatum(datum: Datum | undefined): string {
  if (datum === undefined) return 'nothing';
  if (Array.isArray(datum)) return `[${datum.map(showDatum).join(', ')}]`;
  if (typeof datum === 'string')
    return /^(?!(true|false|null|yes|no|on|off)$)([a-z/]|~\w)[\w~/.-]*$/i.test(datum)
      ? datum
      : JSON.stringify(datum);
  if (!isBody(datum)) return String(datum);
  const fields = Object.entries(datum).filter(([, value]) => value !== undefined);
  if (fields.length === 0) return '{}';
  return `{ ${fields.map(([name, value]) => `${name}: ${showDatum(value)}`).join(', ')} }`;
}
