import type { EstablishedMember } from '../../diagnose/witnesses.ts';
import { roleOf } from '../../model/member.ts';
import { plain, table } from '../../report/terminal.ts';
import { unique } from '../../util/lists.ts';
import { and, count, describeSize, shorten } from '../../util/wording.ts';
import type { InspectedLog, InspectedStore, Inspection, InspectionFinding } from './inspection.ts';
import { describeScope } from './scope.ts';

const KINDS = { snapshot: 'snapshot', database: 'database', 'data-folder': 'data directory' };
const CHECKSUMS = { matches: 'checksum matches', skipped: 'checksum not verified' };
const LONGEST_QUOTE = 400;

/** An inspection as plain text: what was read, what was found, and what is still open. */
export function describeInspection(inspection: Inspection, command: string): string {
  const { stores, logs, skipped, listings, findings, past, unexplained, doubts } = inspection;
  const paragraphs = [
    ...stores.map(storeLines),
    logs.map(logLine),
    listings.map(
      (it) => `${it.file}: ${it.kind.replace('-', ' ')}, ${count(it.members, 'member')}`,
    ),
    skipped.map((it) => `Skipped ${it}`),
    ...unique(findings.map((it) => it.signature)).map((id) =>
      bugLines(
        findings.filter((it) => it.signature === id),
        command,
      ),
    ),
    unexplained.length > 0
      ? [
          'unexplained: no known bug or common error accounts for these fatal lines',
          ...unexplained.map((it) => `  ${it.file}:${it.line}: ${quote(it.text)}`),
        ]
      : [],
    past.map((it) => `Earlier, and over by the log's end: ${it.signature}. ${it.summary}.`),
    ...unique(doubts.map((it) => it.bring)).map((bring) => [
      'Open questions',
      ...doubts.filter((it) => it.bring === bring).map((it) => `  ${it.file}: ${it.text}`),
      `  Bring ${bring}.`,
    ]),
    [conclusion(inspection), nextStep(inspection)],
  ];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map(plain).join('\n'))
    .join('\n\n');
}

/** Go puts the cause of an error last, so a long line loses its middle. */
function quote(text: string): string {
  if (text.length <= LONGEST_QUOTE) return text;
  const end = text.slice(-LONGEST_QUOTE / 4).replace(/^\p{Surrogate}/u, '');
  return shorten(text, LONGEST_QUOTE - end.length) + end;
}

function storeLines(store: InspectedStore): string[] {
  const about = [
    KINDS[store.kind],
    describeSize(store.bytes),
    `cluster version ${store.clusterVersion ?? 'not decided'}`,
    store.storageVersion && `storage version ${store.storageVersion}`,
    `revision ${store.revision} at index ${store.applied}`,
    store.checksum && CHECKSUMS[store.checksum],
    store.removed.length > 0 && `${count(store.removed.length, 'member')} removed in the past`,
  ];
  const rows = [['ID', 'NAME', 'STORED AS', 'TRULY', 'PEER URLS'], ...store.members.map(memberRow)];
  return [
    `${store.file}: ${about.filter(Boolean).join(', ')}`,
    ...table(rows.map((row) => ['', ...row.map(plain)])).split('\n'),
  ];
}

function memberRow({ id, name, learner, truly, peerUrls }: EstablishedMember): string[] {
  const truth = truly === 'none' ? 'no member' : (truly ?? 'unknown');
  return [id, name || '-', roleOf({ learner }), truth, peerUrls.join()];
}

function logLine({ file, lines, versions }: InspectedLog): string {
  return `${file}: log, ${count(lines, 'line')}${versions.length > 0 ? `, etcd ${and(versions)}` : ''}`;
}

/** One bug, wherever it was found, and then what to do about it. */
function bugLines(findings: InspectionFinding[], command: string): string[] {
  const [bug] = findings;
  if (!bug) return [];
  const labelled = (label: string, texts: string | string[] = []) =>
    [texts].flat().map((text) => `  ${label}: ${text}`);
  return [
    `${bug.signature}: ${bug.title}`,
    ...findings.flatMap(({ file, summary, facts, logs }) => [
      `  ${summary}.`,
      ...facts.map((it) => `    ${it}`),
      ...logs.map(({ line, text }) => `    ${file}:${line}: ${quote(text)}`),
    ]),
    ...labelled('Why', bug.explanation),
    ...labelled('Affected', bug.affected),
    ...labelled('Fixed in', bug.fixed),
    ...labelled('Remedy', unique(findings.flatMap((it) => it.workarounds ?? []))),
    ...labelled('Upstream', bug.issues),
    ...labelled('Reproduce it', bug.matrix && `${command} run ${bug.matrix}`),
  ];
}

function conclusion(inspection: Inspection): string {
  const { findings, unexplained, doubts } = inspection;
  const found = [
    ...unique(findings.map((it) => it.signature)),
    ...(unexplained.length > 0 ? [count(unexplained.length, 'unexplained fatal line')] : []),
  ];
  const open = doubts.length > 0 ? `, with ${count(doubts.length, 'open question')}` : '';
  return `Found ${and(found) || 'no known bug'}${open}. ${describeScope(inspection)}`;
}

function nextStep({ findings, unexplained, doubts }: Inspection): string {
  if (findings.length > 0)
    return 'Apply the remedy above before you upgrade, and then inspect again.';
  if (unexplained.length > 0)
    return "Search etcd's issues for the fatal lines above before you upgrade.";
  if (doubts.length > 0)
    return 'To settle the open questions, inspect again with what they ask for.';
  return 'To try your upgrade on a real cluster first, use `rehearse`.';
}
