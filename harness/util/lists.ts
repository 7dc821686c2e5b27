export function unique<T>(items: readonly T[]): T[] {
  return [...new Set(items)];
}

export type Group<Item> = [Item, ...Item[]];

/** The items that share a key, in order of first appearance. Node 20 has no `Map.groupBy`. */
export function groupBy<Item>(
  items: Iterable<Item>,
  keyOf: (item: Item) => unknown,
): Group<Item>[] {
  const groups = new Map<unknown, Group<Item>>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

/** The value that occurs most often, and the earliest of those that tie. */
export function commonest<Value>(values: readonly Value[]): Value | undefined {
  const count = (value: Value): number => values.filter((it) => it === value).length;
  return values.toSorted((a, b) => count(b) - count(a))[0];
}
