import type { ComponentChildren, VNode } from 'preact';

interface Props {
  label: string;
  class?: string;
  head: ComponentChildren[];
  children: ComponentChildren;
}

/** A table that scrolls sideways on a phone, by keyboard too. */
export function Table({ label, class: kind, head, children }: Props): VNode {
  return (
    <div class="scroll" tabIndex={0} role="group" aria-label={label}>
      <table class={kind}>
        <thead>
          <tr>
            {head.map((it) => (
              <th scope="col">{it}</th>
            ))}
          </tr>
        </thead>
        {children}
      </table>
    </div>
  );
}
