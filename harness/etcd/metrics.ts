// Prometheus's text format, in which etcd gives its metrics.
import type { Metric } from '../model/observation.ts';

const SAMPLE = /^([\w:]+)(\{.*\})? (\S+)/;
const LABEL = /(\w+)="((?:[^"\\]|\\.)*)"/g;

/** Gives nothing for a comment. */
export function sampleIn(line: string): Metric | undefined {
  const [, name, labels = '', value] = SAMPLE.exec(line) ?? [];
  if (!name) return undefined;
  const pairs = [...labels.matchAll(LABEL)].map(([, key = '', text = '']) => [key, text] as const);
  return { name, value: Number(value), labels: Object.fromEntries(pairs) };
}

/** The samples of the metrics whose names `wanted` matches from their start. */
export function samplesIn(text: string, wanted: RegExp): Metric[] {
  return text.split('\n').flatMap((line) => (wanted.test(line) && sampleIn(line)) || []);
}
