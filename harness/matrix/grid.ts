import { parseVersion } from '../model/version.ts';
import { type Choice, type Field, isMapping } from './field.ts';
import { LIMITS } from './limits.ts';
import { isHop } from './path.ts';

/** One value of one list. */
export interface GridValue extends Choice {
  /** The axis: `from`, `by` or `to` for a slot of the path, or else the setting's key. */
  name: string;
  value: string;
  /** Every value of the axis. */
  all: string[];
  /** How it reads in a case's name. */
  label: string;
}

/** Every combination of the lists in a case's path and settings: one, empty, if there are none. */
export function combinations(matrix: Field, written: Field): GridValue[][] {
  const axes = [...pathAxes(written.child('path')), ...settingAxes(matrix, written)];
  const size = axes.reduce((product, axis) => product * axis.list.children().length, 1);
  if (size > LIMITS.cases) written.refuse(`makes ${size} cases; the limit is ${LIMITS.cases}`);
  return axes
    .map((axis, index) => {
      const earlier = axes.slice(0, index).filter((it) => it.name === axis.name).length;
      return valuesOf({ ...axis, name: earlier ? `${axis.name}-${earlier + 1}` : axis.name });
    })
    .reduce<GridValue[][]>(
      (rows, axis) => rows.flatMap((row) => axis.map((it) => [...row, it])),
      [[]],
    );
}

/** The matrix's own lists at their first item: enough to validate those that a case overrides. */
export function firstChoices(matrix: Field): Choice[] {
  const axes = ['cluster', 'upgrade'].flatMap((key) => listsIn(matrix.child(key)));
  return axes.map(({ list }) => ({ trail: list.trail, index: 0 }));
}

interface Axis {
  name: string;
  list: Field;
}

function pathAxes(path: Field): Axis[] {
  const slots = path.children();
  const last = slots.findLastIndex((slot) => [slot.value].flat().some(isHop));
  return slots.flatMap((slot, index) => {
    if (!Array.isArray(slot.value)) return listsIn(slot);
    const name = index === 0 ? 'from' : index === last ? 'to' : 'by';
    return [{ name, list: slot }];
  });
}

function settingAxes(matrix: Field, written: Field): Axis[] {
  return ['cluster', 'upgrade'].flatMap((key) => {
    const isOverridden = ({ list }: Axis): boolean =>
      list.trail.reduce<Field>((field, it) => field.child(it), written).value !== undefined;
    const inherited = listsIn(matrix.child(key)).filter((axis) => !isOverridden(axis));
    return [...inherited, ...listsIn(written.child(key))];
  });
}

/** These hold steps or messages, and not values to choose from. */
const NO_AXIS = /(^|\.)(at|repeat|call\.(body|returns))$/;

function listsIn(field: Field): Axis[] {
  if (!isMapping(field.value)) return [];
  return field
    .children()
    .filter((child) => !NO_AXIS.test(child.trail.join('.')))
    .flatMap((child) =>
      Array.isArray(child.value)
        ? [{ name: String(child.trail.at(-1)).replace(/^--?/, ''), list: child }]
        : listsIn(child),
    );
}

function valuesOf({ name, list }: Axis): GridValue[] {
  if (list.children().length === 0) list.refuse('must not be an empty list');
  const all = list.children().map((item) => wordsOf(item.value));
  return all.map((value, index) => {
    const speaksForItself = !/^(\d+|true|false|null)$/.test(value);
    const label = speaksForItself ? value : `${name}=${value}`;
    return { trail: list.trail, index, name, value, all, label };
  });
}

/** A value as one word: `3.5.21`, or `3.6.4+strategy=replace` for a hop. */
export function wordsOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(wordsOf).join('+');
  if (!isMapping(value)) return parseVersion(String(value)) ?? String(value);
  const parts = Object.entries(value).map(([key, it]) => `${key}=${wordsOf(it)}`);
  return parts.join('+').replace(/^to=/, '');
}
