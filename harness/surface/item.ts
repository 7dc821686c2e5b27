// What a binary offers, as a flat list, so that one comparison serves every area.

/** The kinds of item, each with the area of its differences. */
export const AREA_OF = {
  metric: 'metrics',
  label: 'metrics',
  buckets: 'metrics',
  reading: 'metrics',
  flag: 'flags',
  'feature-gate': 'flags',
  'flag-default': 'defaults',
  setting: 'defaults',
  'log-line': 'defaults',
  route: 'http',
  reply: 'http',
  field: 'http',
  command: 'tools',
  option: 'tools',
  behaviour: 'behaviour',
} as const;
export type Kind = keyof typeof AREA_OF;

export interface Item {
  kind: Kind;
  /** It is unique within its kind. Known changes refer to the item by it. */
  name: string;
  /** What a sentence calls it: `the metric etcd_server_has_leader`. */
  title: string;
  value: string;
  /** The smallest request or command that shows it. */
  request: string;
  /** If this one comes or goes too, that is the only difference that is reported. */
  partOf?: Pick<Item, 'kind' | 'name'>;
}

/** The value of an item of which there is no more to say than that it exists. */
export const PRESENT = 'present';

export function keyOf({ kind, name }: Pick<Item, 'kind' | 'name'>): string {
  return `${kind} ${name}`;
}
