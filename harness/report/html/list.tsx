import type { ComponentChildren, VNode } from 'preact';

export function List({ items }: { items: ComponentChildren[] }): VNode {
  return (
    <ul>
      {items.map((it) => (
        <li>{it}</li>
      ))}
    </ul>
  );
}
