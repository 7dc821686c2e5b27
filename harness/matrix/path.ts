import { dirname, resolve } from 'node:path';
import type { PathItem } from '../model/case.ts';
import type { UpgradeSettings } from '../model/settings.ts';
import { version } from '../model/steps/fields.ts';
import { type Step, STEPS } from '../model/steps/steps.ts';
import { unknown } from '../util/wording.ts';
import { type Field, isMapping } from './field.ts';
import { WrittenHop } from './schema.ts';

const keysOf = (value: unknown): string[] => (isMapping(value) ? Object.keys(value) : []);

/** Whether an item of a path is meant as a hop, well written or not. */
export function isHop(value: unknown): boolean {
  if (typeof value === 'string') return /^[vV]?\d/.test(value);
  const hasKeyOf = (table: object): boolean =>
    keysOf(value).some((key) => Object.hasOwn(table, key));
  return hasKeyOf(WrittenHop.shape) && !hasKeyOf(STEPS);
}

/** Reads a hop or a step. */
export function readPathItem(field: Field, upgrade: UpgradeSettings): PathItem {
  const { value, place } = field;
  if (isHop(value)) {
    const written = isMapping(value) ? field.parse(WrittenHop) : { to: field.parse(version) };
    return { place, step: { do: 'hop', ...upgrade, flags: {}, ...written } };
  }
  if (typeof value === 'string') return { place, step: readStep(value, field.holding(null)) };

  const keys = keysOf(value);
  const [name] = keys;
  if (name === undefined || keys.length > 1) {
    return field.refuse(
      'must be a version, a hop with `to`, a word, or a map with one key, such as `start: { member: m1, version: 3.6.4 }`',
    );
  }
  return { place, step: readStep(name, field.child(name)) };
}

function readStep(name: string, argument: Field): Step {
  const kind = Object.hasOwn(STEPS, name) ? STEPS[name] : undefined;
  if (!kind) return argument.refuse(unknown('step', name, ['to', ...Object.keys(STEPS)]));
  const { value } = argument;
  if (value === null && !kind.options.safeParse({}).success) {
    return argument.refuse(
      `\`${name}\` needs a value: \`${name}: ${kind.main?.toUpperCase() ?? '…'}\``,
    );
  }
  const isShort = kind.main !== undefined && value !== null && !isMapping(value);
  const options = argument.holding(isShort ? { [String(kind.main)]: value } : (value ?? {}));
  // The options were parsed by the entry of the very table that defines `Step`.
  const step = { do: name, ...options.parse(kind.options) } as Step;
  if (!('file' in step) || step.file === undefined) return step;
  return { ...step, file: resolve(dirname(argument.place.file), step.file) };
}
