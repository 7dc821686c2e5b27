import { type MemberEntry, roleOf } from '../../model/member.ts';
import type { MemberView, Metric, Observation, RosterEntry } from '../../model/observation.ts';
import { minorOf } from '../../model/version.ts';
import { commonest, unique } from '../../util/lists.ts';
import type { History } from './history.ts';

export interface Cell {
  text: string;
  /** What it is at odds with. */
  odd?: string;
}

/** One question, with an answer from each view. A view that gave none has no cell. */
export interface Row {
  label: string;
  detail?: string;
  /** The true answer, where the harness knows it. */
  due?: string;
  cells: (Cell | undefined)[];
}

export interface Section {
  title: string;
  rows: Row[];
}

const ABSENT = 'absent';
const OTHERS = 'differs from the others';

/** What each member believes after a step, with every disagreement marked. */
export function beliefsOf(observation: Observation, history: History): Section[] {
  const sections = [
    { title: 'Its member list', rows: listRows(observation, history) },
    { title: 'Its v3 store', rows: storeRows(observation, history) },
    { title: 'Versions and leader', rows: statusRows(observation, history) },
    { title: 'Other checks', rows: checkRows(observation.views) },
  ];
  return sections
    .map(({ title, rows }) => ({ title, rows: rows.filter((it) => it.cells.some(Boolean)) }))
    .filter((it) => it.rows.length > 0);
}

export function oddCells(rows: Row[]): Cell[] {
  return rows.flatMap((row) => row.cells.flatMap((it) => (it?.odd ? [it] : [])));
}

function statusRows({ views, due }: Observation, { nameOf }: History): Row[] {
  const leader = ({ leader: id, term }: MemberView) => {
    if (id) return nameOf(id) ?? id;
    return term === undefined ? undefined : 'nobody';
  };
  const cluster = compared(
    'Cluster version',
    views.map((it) => it.cluster),
  );
  const late = (it: Cell | undefined) =>
    it && due && minorOf(it.text) !== due ? { ...it, odd: `should be ${due}` } : it;
  return [
    { ...cluster, due: due && `${due}, by the plan`, cells: cluster.cells.map(late) },
    compared(
      'Storage version',
      views.map((it) => it.storage),
    ),
    compared('Leader', views.map(leader)),
    unmarked(
      'Term',
      views.map((it) => it.term?.toString()),
    ),
  ];
}

export function listRows(observation: Observation, history: History): Row[] {
  const lists = observation.views.map((it) => it.members);
  return memberRows(observation, history, lists, (entry, due, peers) => {
    const text = standingOf(entry) + (entry?.name === '' ? ', no name' : '');
    if (standingOf(entry) !== due) return { text, odd: `should be ${due}` };
    if (!entry) return { text };
    const urls = (it: MemberEntry) => it.peerUrls.toSorted().join(' ');
    const usual = commonest(peers.map(urls));
    return urls(entry) === usual ? { text } : { text: `${text} at ${urls(entry)}`, odd: OTHERS };
  });
}

function storeRows(observation: Observation, history: History): Row[] {
  const stores = observation.views.map((it) => it.store);
  return memberRows(observation, history, stores, (entry, due, _, listed) => {
    const text = standingOf(entry);
    if (listed !== undefined && text !== listed) return { text, odd: `its list says ${listed}` };
    return text === due ? { text } : { text, odd: `should be ${due}` };
  });
}

/** `peers` are all the views' entries for the member; `listed` is its role in this view's list. */
type CellOf = (
  entry: MemberEntry | undefined,
  due: string,
  peers: MemberEntry[],
  listed?: string,
) => Cell;

/** A row for each member that is in the roster, or in anyone's list. */
function memberRows(
  { roster, views }: Observation,
  { nameOf }: History,
  lists: (MemberEntry[] | undefined)[],
  cellOf: CellOf,
): Row[] {
  const entries = lists.flatMap((it) => it ?? []);
  const ids = new Set([...roster, ...entries].flatMap((it) => it.id ?? []));
  return [...ids].map((id) => {
    const find = (list: MemberEntry[]) => list.find((it) => it.id === id);
    const peers = entries.filter((it) => it.id === id);
    const name = nameOf(id) ?? peers.find((it) => it.name)?.name;
    // A founder that has not yet told its id is known by name alone.
    const due = standingOf(roster.find((it) => (it.id ? it.id === id : it.member === name)));
    const cells = lists.map((list, index) => {
      const own = views[index]?.members;
      return list && cellOf(find(list), due, peers, own && standingOf(find(own)));
    });
    return { label: name ?? 'unknown', detail: id, due, cells };
  });
}

function standingOf(entry: MemberEntry | RosterEntry | undefined): string {
  return entry ? roleOf(entry) : ABSENT;
}

function checkRows(views: MemberView[]): Row[] {
  const hashes = views.map(({ hash }) => hash && `${hash.value} at revision ${hash.revision}`);
  return [
    { label: 'Writes read back', cells: views.map(writesCell) },
    compared('KV hash', hashes),
    { label: 'Peer ports', cells: views.map(portsCell) },
    unmarked(
      'HTTP APIs',
      views.map((it) => it.apis?.join(' ')),
    ),
    unmarked(
      'No answer',
      views.map((it) => it.unanswered?.join('\n')),
    ),
  ];
}

function writesCell({ writes }: MemberView): Cell | undefined {
  if (!writes) return undefined;
  const text = `${writes.checked - writes.lost} of ${writes.checked}`;
  return writes.lost > 0 ? { text, odd: `lost ${writes.examples.join(', ')}` } : { text };
}

function portsCell({ peerPorts }: MemberView): Cell | undefined {
  if (!peerPorts?.length) return undefined;
  const text = peerPorts
    .map(
      (it) =>
        `${it.url.replace(/^.*:/, ':')} ${it.answer}${it.advertised ? '' : ', not advertised'}`,
    )
    .join('\n');
  return peerPorts.every((it) => it.answer === 'answers')
    ? { text }
    : { text, odd: 'all should answer' };
}

/** A row for each series that any member exports. */
export function metricRows({ views }: Observation): Row[] {
  const seriesOf = ({ name, labels }: Metric) => {
    const pairs = Object.entries(labels).map(([key, it]) => `${key}="${it}"`);
    return pairs.length > 0 ? `${name}{${pairs.join(',')}}` : name;
  };
  const values = views.map(
    ({ metrics = [] }) => new Map(metrics.map((it) => [seriesOf(it), String(it.value)])),
  );
  const series = unique(values.flatMap((it) => [...it.keys()])).sort();
  return series.map((name) =>
    unmarked(
      name,
      values.map((it) => it.get(name)),
    ),
  );
}

function unmarked(label: string, answers: (string | undefined)[]): Row {
  return { label, cells: answers.map((text) => (text ? { text } : undefined)) };
}

function compared(label: string, answers: (string | undefined)[]): Row {
  const usual = commonest(answers.filter((it) => it !== undefined));
  const mark = (it: Cell | undefined) => (it && it.text !== usual ? { ...it, odd: OTHERS } : it);
  return { label, cells: unmarked(label, answers).cells.map(mark) };
}
