import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect } from 'chai';
import { stringify } from 'yaml';
import { checkMonitoring, describeBroken } from '../../../harness/monitoring/check.ts';
import { queriesIn, readQueries } from '../../../harness/monitoring/queries.ts';
import { parseMetrics } from '../../../harness/surface/metrics.ts';

const fixture = (name) => `test/fixtures/monitoring/${name}`;
const scraped = (version) => gunzipSync(readFileSync(fixture(`${version}.metrics.gz`))).toString();

describe('monitoring across 3.4.16 and 3.5.37', () => {
  const versions = { old: '3.4.16', new: '3.5.37' };
  const check = (queries, edit = (text) => text) =>
    checkMonitoring(
      queries,
      { old: parseMetrics(scraped('3.4.16')), new: parseMetrics(edit(scraped('3.5.37'))) },
      versions,
    );
  const alert = (expr, more = {}) => queriesIn('r.yaml', stringify({ alert: 'A', expr, ...more }));
  const lost = (...args: [unknown, unknown?]) =>
    check(...args).broken.map((it) => it.label ?? it.metric);
  const [rules, dashboard] = ['rules.yaml', 'dashboard.json'].map((it) =>
    readFileSync(fixture(it), 'utf8'),
  );

  it('names each rule that loses a metric, directly or not, with its line and the successor', () => {
    const { broken, unchecked } = check(queriesIn('r.yaml', rules));
    expect(broken.map(describeBroken)).to.deep.equal([
      'r.yaml:7: the alert "DatabaseNearlyFull" uses etcd_debugging_mvcc_db_total_size_in_bytes. Use etcd_mvcc_db_total_size_in_bytes instead.',
      'r.yaml:11: the recording rule "etcd:puts:rate5m" uses etcd_debugging_mvcc_put_total. Use etcd_mvcc_put_total instead.',
      'r.yaml:13: the alert "NoWrites" uses etcd_debugging_mvcc_put_total, through the recording rule etcd:puts:rate5m. Use etcd_mvcc_put_total instead.',
    ]);
    expect(unchecked).to.be.empty;
  });

  it("names panels and variables, reads past Grafana's variables, and skips other data sources", () => {
    const { broken, unchecked } = check(queriesIn('d.json', dashboard));
    expect(broken.map((it) => `${it.line} ${it.kind} ${it.name}`)).to.deep.equal([
      '5 variable job',
      '16 panel Deletes',
    ]);
    expect(unchecked).to.be.empty;
  });

  it('finds the same in a PrometheusRule and in a ConfigMap', () => {
    const rule = `kind: PrometheusRule\nspec:\n${rules.replace(/^(?=.)/gm, '  ')}`;
    const map = stringify(
      { kind: 'ConfigMap', data: { 'etcd.json': dashboard } },
      { lineWidth: 0 },
    );
    const linesOf = (text) => check(queriesIn('k.yaml', text)).broken.map((it) => it.line);
    expect([linesOf(rule), linesOf(map)]).to.deep.equal([
      [9, 13, 15],
      [8, 19],
    ]);
  });

  for (const expr of [
    '{__name__="etcd_debugging_mvcc_put_total"}',
    '{__name__=~"etcd_.*_put_total", job="etcd"}',
    '{"etcd_debugging_mvcc_put_total"}',
    'max_over_time(rate(etcd_debugging_mvcc_put_total{$filter}[$a])[1h:$b] offset ${c})',
  ])
    it(`sees the metric in ${expr}`, () => {
      expect(lost(alert(expr))).to.deep.equal(['etcd_debugging_mvcc_put_total']);
      expect(check(alert(expr)).unchecked).to.be.empty;
    });

  it('names a label that goes only where a query needs it', () => {
    const renamed = (text) => text.replaceAll('grpc_code=', 'code=');
    const metric = 'grpc_server_handled_total';
    const needs = (...args: [string, object?]) => lost(alert(...args), renamed).join();
    expect([
      needs(`${metric}{grpc_code!="OK"}`),
      needs(`sum by (grpc_code) (rate(${metric}[5m]))`),
      needs(`${metric} / on (grpc_code) up`),
      needs(metric, { annotations: { summary: '{{ $labels.grpc_code }}' } }),
      needs(`label_replace(${metric}, "to", "$1", "grpc_code", "(.*)")`),
      needs(`sum without (grpc_code) (${metric})`),
      needs(`${metric} + up{grpc_code="OK"}`),
    ]).to.deep.equal(['grpc_code', 'grpc_code', 'grpc_code', 'grpc_code', 'grpc_code', '', '']);
  });

  it('names the series of a histogram that goes', () => {
    const without = (text) => text.replace(/^.*etcd_disk_wal_fsync.*\n/gm, '');
    const series = 'etcd_disk_wal_fsync_duration_seconds_bucket';
    expect(lost(alert(`rate(${series}[5m])`), without)).to.deep.equal([series]);
  });

  it('says what it cannot tell', () => {
    const unchecked = (expr) => check(alert(expr)).unchecked.join();
    expect(unchecked('rate(etcd_$name[5m])')).to.include('could be read only in part');
    expect(unchecked('sum(up')).to.include('r.yaml:2');
    expect(unchecked('etcd_http_failed_total')).to.include(
      'nothing is known of etcd_http_failed_total',
    );
  });

  it('does not vouch for a query whose metric is a variable', () => {
    const isDoubted = (expr) => check(alert(expr)).unchecked.length > 0;
    const metrics = [
      '$m',
      'up or $m',
      'rate($m[5m])',
      'sum($m)',
      'up / $m{a="b"}',
      '{__name__=~"${m}"}',
    ];
    expect(metrics.filter((it) => !isDoubted(it))).to.be.empty;
    expect(['up > $limit', 'topk($n, up)'].filter(isDoubted)).to.be.empty;
  });

  it("reads a dashboard's variable whose label is itself a variable", () => {
    const list = [
      { name: 'v', type: 'query', query: 'label_values(etcd_debugging_mvcc_put_total, $l)' },
    ];
    expect(lost(queriesIn('d.json', stringify({ templating: { list } })))).to.have.length(1);
  });

  it('does not take a panel that is named after a metric for a rule that records it', () => {
    const panel = { title: 'etcd_none', targets: [{ expr: 'etcd_none' }] };
    expect(check(queriesIn('d.json', stringify(panel))).unchecked).to.have.length(1);
  });

  it('reads a Prometheus source whatever it is called', () => {
    const sources = ['mysql-prometheus', { type: 'prometheus', uid: 'loki' }, '${DS_LOKI}'];
    const found = sources.map((datasource) =>
      queriesIn('d.json', stringify({ datasource, targets: [{ expr: 'up' }] })),
    );
    expect(found.map((it) => it.length)).to.deep.equal([1, 1, 0]);
  });

  it('follows recording rules that all read each other', () => {
    const circle = Array.from({ length: 15 }, (_, index) => ({
      record: `r:${index}`,
      expr: index === 0 ? 'etcd_debugging_mvcc_put_total' : '{__name__=~"r:.*"}',
    }));
    const { broken } = check(queriesIn('r.yaml', stringify({ rules: circle })));
    expect(new Set(broken.map((it) => it.name)).size).to.equal(15);
  });

  it('refuses a rule whose query is missing, or is still a template', () => {
    for (const rest of ['for: 1m', 'expr:', 'expr: { a: b }'])
      expect(() => queriesIn('r.yaml', `rules:\n  - alert: A\n    ${rest}`)).to.throw(
        'r.yaml:2: the rule "A" has no query',
      );
  });

  it('refuses a file that has no query', async () => {
    const error = await readQueries(['package.json']).catch((it) => it);
    expect(error.message).to.match(/^package.json: has no PromQL query/);
  });
});
