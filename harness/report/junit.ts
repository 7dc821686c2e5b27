import { escapeUTF8 } from 'entities/escape';
import { groupBy } from '../model/lists.ts';
import type { CaseRun, Run } from '../model/results.ts';
import { account, mismatch, runName } from './account.ts';

type Attributes = Record<string, string | number>;

/** XML 1.0 cannot hold these at all, escaped or not. */
const NOT_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** One suite for each matrix. A case passes when it is as expected, so a reproduced bug passes. */
export function renderJunit(run: Run): string {
  const suites = groupBy(run.cases, (it) => it.result.matrix).map(suite);
  const root = element('testsuites', { name: 'etcd-repro', ...totals(run.cases) }, suites);
  return `<?xml version="1.0" encoding="UTF-8"?>\n${root}\n`;
}

function suite(cases: [CaseRun, ...CaseRun[]]): string {
  const { matrix, startedAt } = cases[0].header;
  // The schema's timestamps have no fraction and no zone.
  const timestamp = startedAt.slice(0, 19);
  const attributes = { name: matrix.name, ...totals(cases), skipped: 0, timestamp };
  return element('testsuite', attributes, cases.map(testCase));
}

function testCase(run: CaseRun): string {
  const { result } = run;
  const text = escape(account(run).join('\n'));
  const problem = problemOf(run);
  const message = `${mismatch(run)} ${result.summary}`;
  return element(
    'testcase',
    { name: runName(run), classname: result.matrix, time: result.seconds.toFixed(3) },
    [
      problem
        ? element(problem, { message, type: result.outcome }, text)
        : element('system-out', {}, `${result.outcome}, as expected. ${text}`),
    ],
  );
}

function problemOf({ result }: CaseRun): 'error' | 'failure' | undefined {
  if (result.outcome === 'error') return 'error';
  return result.asExpected ? undefined : 'failure';
}

function totals(cases: CaseRun[]): Attributes {
  const problems = cases.map(problemOf);
  return {
    tests: cases.length,
    failures: problems.filter((it) => it === 'failure').length,
    errors: problems.filter((it) => it === 'error').length,
    time: cases.reduce((sum, it) => sum + it.result.seconds, 0).toFixed(3),
  };
}

/** The content is child elements, or text that is already escaped. */
function element(name: string, attributes: Attributes, content: string | string[]): string {
  const pairs = Object.entries(attributes).map(([key, it]) => ` ${key}="${escape(String(it))}"`);
  const inner = Array.isArray(content) ? ['', ...content, ''].join('\n') : content;
  return `<${name}${pairs.join('')}>${inner}</${name}>`;
}

function escape(text: string): string {
  return escapeUTF8(text.replace(NOT_XML, '\ufffd'));
}
