/** A stretch of the timeline. Step N runs from N - 1 to N. */
export interface Span<Value = string> {
  from: number;
  to: number;
  value: Value;
}

export function middleOf(step: number): number {
  return Math.max(0, step - 0.5);
}

/** Joins neighbouring steps that have the same value. The first value is step 1's. */
export function spansOf(values: (string | undefined)[]): Span[] {
  const spans: Span[] = [];
  for (const [index, value] of values.entries()) {
    if (value === undefined) continue;
    const last = spans.at(-1);
    if (last?.value === value && last.to === index) last.to = index + 1;
    else spans.push({ from: index, to: index + 1, value });
  }
  return spans;
}
