// What differs between the items of two binaries.
import { type Item, keyOf, type Kind } from './item.ts';

export interface ItemChange {
  how: 'gone' | 'added' | 'changed';
  /** As the old binary has it, unless it is added. */
  item: Item;
  old?: string;
  new?: string;
}

/** A release can stop logging a setting, or stop giving a default in its help, and still have it. */
const ONLY_BY_VALUE: Kind[] = ['setting', 'flag-default', 'buckets'];

export function changesBetween(oldItems: Item[], newItems: Item[]): ItemChange[] {
  const [before, after] = [byKey(oldItems), byKey(newItems)];
  const isInBoth = (item: Pick<Item, 'kind' | 'name'>): boolean =>
    before.has(keyOf(item)) && after.has(keyOf(item));
  const changes = [...new Map([...after, ...before])].flatMap(([key, item]): ItemChange[] => {
    const values = { old: before.get(key)?.value, new: after.get(key)?.value };
    if (values.old === values.new) return [];
    if (isInBoth(item)) return [{ how: 'changed', item, ...values }];
    if (ONLY_BY_VALUE.includes(item.kind) || (item.partOf && !isInBoth(item.partOf))) return [];
    return [{ how: before.has(key) ? 'gone' : 'added', item, ...values }];
  });
  // Where the running member shows that a default has changed, its help has nothing to add.
  const isRepeat = ({ kind, name }: Item): boolean =>
    kind === 'flag-default' &&
    changes.some(({ item }) => item.kind === 'setting' && item.name === name);
  return changes.filter((it) => !isRepeat(it.item));
}

function byKey(items: Item[]): Map<string, Item> {
  return new Map(items.map((it) => [keyOf(it), it]));
}
