import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import fc from 'fast-check';
import { parse } from 'yaml';
import { valueOf } from '../../../harness/config/config.ts';
import { editsAlong } from '../../../harness/config/edits.ts';
import { withCommandLines } from '../../../harness/config/live.ts';
import { readConfig } from '../../../harness/config/read.ts';
import { splitConfig } from '../../../harness/config/split.ts';
import { hopsOf } from '../../../harness/model/version.ts';
import { ReproError } from '../../../harness/util/errors.ts';
import { refusalOf } from '../../support/refusal.ts';
import { fixture, useSavedFiles } from '../../support/saved-files.ts';

const SAMPLES = ['kubeadm.yaml', 'etcd.conf.yml', 'etcd.env', 'etcd.service'];
const textOf = (name) => readFileSync(fixture(`config/${name}`), 'utf8');

describe('readConfig', () => {
  const save = useSavedFiles();
  const read = (text) => readConfig(save('etcd.conf', text));
  const listed = ({ settings }) => settings.map((it) => `${it.line} ${it.written} ${it.value}`);

  it('tells the kind from the text, whatever the name', async () => {
    const kinds = [];
    for (const name of SAMPLES) kinds.push((await read(textOf(name))).kind);
    expect(kinds).to.deep.equal(['pod', 'yaml', 'environment', 'unit']);
  });

  it("lets an environment file override its unit's variables, in either order", async () => {
    const unit = save('u', '[Service]\nEnvironment=ETCD_DATA_DIR=/unit\nExecStart=/usr/bin/etcd');
    const file = save('e', 'ETCD_DATA_DIR=/file');
    for (const files of [
      [unit, file],
      [file, unit],
    ])
      expect(valueOf(await readConfig(...files), 'data-dir')).to.equal('/file');
  });

  it('does not claim to have seen flags or variables that the file leaves open', async () => {
    const seen = async (text) => {
      const { hasCommandLine, hasVariables } = await read(text);
      return [hasCommandLine, hasVariables];
    };
    expect(await seen('/usr/bin/etcd --name $NAME')).to.deep.equal([true, false]);
    expect(await seen('ETCD_NAME=a\nexec etcd --max-wals 3 $MORE "$@"')).to.deep.equal([
      false,
      true,
    ]);
    const pod =
      'kind: Pod\nspec: { containers: [{ name: etcd, command: [sh, -c, "etcd --name a $MORE"] }] }';
    expect(await seen(pod)).to.deep.equal([false, true]);
  });

  it("does not take a unit for a tool's because it has that tool's certificates", async () => {
    const flag = '--cert-file=/etc/kubernetes/pki/etcd/server.crt';
    const unit = await read(`[Service]\nExecStart=/usr/bin/etcd ${flag}`);
    const config = await read(`etcd ${flag}`);
    const tools = [unit, withCommandLines([{ place: 'a', config }], unit), config].map(
      (it) => it.tool?.name,
    );
    expect(tools).to.deep.equal([undefined, undefined, 'kubeadm']);
  });

  it('counts a flag that the files have and a running member has not yet', async () => {
    const unit = await read('[Service]\nExecStart=/usr/bin/etcd --name b --force-new-cluster');
    const merged = withCommandLines([{ place: 'a', config: await read('etcd --name a') }], unit);
    expect(['name', 'force-new-cluster'].map((it) => valueOf(merged, it))).to.deep.equal([
      'a',
      'true',
    ]);
  });

  const forms = {
    'a BOM': (text) => `\uFEFF${text}`,
    CRLF: (text) => text.replaceAll('\n', '\r\n'),
    'UTF-16LE': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
    'UTF-16BE': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  };
  for (const [form, convert] of Object.entries(forms)) {
    it(`reads every kind the same with ${form}`, async () => {
      for (const name of SAMPLES) {
        const clean = await read(textOf(name));
        expect(await read(convert(textOf(name))), name).to.deep.equal(clean);
      }
    });
  }

  it("reads a pod's flags, variables and release", async () => {
    const config = await read(textOf('kubeadm.yaml'));
    expect(config.version).to.equal('3.5.21');
    expect(listed(config)).to.include.members([
      '25 --snapshot-count 10000',
      '27 ETCD_QUOTA_BACKEND_BYTES 8589934592',
    ]);
  });

  it('reads a pod as JSON', async () => {
    const config = await read(JSON.stringify(parse(textOf('kubeadm.yaml')), null, '\t'));
    expect(config.settings).to.have.length(17);
  });

  it('finds the command in a script inside a pod', async () => {
    const config = await read(`kind: Pod
spec:
  containers:
    - name: etcdctl
      image: etcd
    - name: etcd
      command:
        - /bin/sh
        - -c
        - |
          # Don't start twice.
          chown etcd /var/lib/etcd
          exec nice -n -19 ionice -c2 -n0 etcd \\
            --max-wals=7
`);
    expect(listed(config)).to.deep.equal(['14 --max-wals 7']);
  });

  it("gives a YAML file's keys the names and values of flags", async () => {
    const { settings } = await read(textOf('etcd.conf.yml'));
    expect(Object.fromEntries(settings.map((it) => [it.name, it.value])))
      .to.include({
        'enable-v2': 'true',
        'experimental-corrupt-check-time': '5m',
        'experimental-snapshot-catchup-entries': '2000',
        'peer-cert-file': '/private/peer.crt',
      })
      .and.not.to.have.property('wal-dir');
  });

  it('warns of YAML that etcd refuses or drops', async () => {
    const { warnings } = await read(
      'auto-compaction-retention: 1\ncorrupt-check-time: 5s\nmax-wals: "5"\ncert-file: a.crt\n',
    );
    expect(warnings.map((it) => it.reason.replace(/,.*/, ''))).to.deep.equal([
      'must be in quotes',
      'must be a bare number of nanoseconds',
      'must not be in quotes',
      'is the name of a flag and not of a key',
    ]);
  });

  it('reads an environment file in its many spellings', async () => {
    expect(listed(await read(textOf('etcd.env')))).to.include.members([
      '6 ETCD_HEARTBEAT_INTERVAL 250',
      '7 ETCD_ELECTION_TIMEOUT 2500',
      '12 --snapshot-count 5000',
      '12 --proxy off',
    ]);
  });

  it('reads a unit, and says that its environment file stays unread', async () => {
    const config = await read(textOf('etcd.service'));
    expect(listed(config)).to.include.members([
      '6 ETCD_MAX_TXN_OPS 256',
      '13 -snapshot-count 5000',
      '16 --enable-v2 true',
    ]);
    expect(config.settings.map((it) => it.name)).not.to.include('force-new-cluster');
    expect(config.unread.map((it) => it.written)).to.deep.equal(['EnvironmentFile']);
  });

  it("takes a drop-in's ExecStart, and looks past docker's own flags", async () => {
    const config = await read(`[Service]
ExecStart=/usr/bin/etcd --max-wals=1
[Service]
ExecStart=
ExecStart=/usr/bin/docker run --name etcd -v /a:/var/lib/etcd etcd:v3.5.21 /bin/etcd --max-wals=2
`);
    expect(listed(config)).to.deep.equal(['5 --max-wals 2']);
  });

  it('warns of a variable that a flag repeats', async () => {
    const config = await read(
      'Environment=ETCD_NAME=a\nExecStart=/bin/sh -c "etcd --name=\\"a\\""',
    );
    expect(config.warnings[0].reason).to.contain('also given as a flag');
  });

  it('runs nothing, and bounds a value that is built from itself', async () => {
    const config = await read(
      `A=12\n${'A=$A$A\n'.repeat(99)}ETCD_NAME=$A\nETCD_MAX_WALS="$(echo 5)"`,
    );
    expect(config.settings[0].value.length).to.be.below(10_000);
    expect(config.settings[1].value).to.equal('$(echo 5)');
  });

  for (const [text, cause] of [
    ['', 'holds no etcd setting'],
    ['cases:\n  - path: [3.5.21]\n', 'holds no etcd setting'],
    ['kind: Service\n', 'holds no etcd setting'],
    ['job "a" { args = ["--enable-v2=true"] }', 'names --enable-v2 (line 1)'],
    ['[Service]\nEnvironmentFile=/etc/a.env\nExecStart=etcd', 'settings from /etc/a.env'],
    ['ETCD_NAME=a\nETCD_DATA_DIR="/var\n', ':2: a quote (") is never closed'],
    ['name: a\ndata-dir: b: c\n', ':2: not valid YAML'],
  ]) {
    it(`refuses ${JSON.stringify(text)}`, async () => {
      expect(await refusalOf(read(text))).to.contain(cause);
    });
  }

  for (const [shape, text] of Object.entries({
    Compose:
      'x-all: &all { image: etcd:v3.5.21 }\nservices:\n  a: { <<: *all, command: etcd --max-wals 7 }',
    'a list of pods':
      'kind: List\nitems:\n- spec: { containers: [{ name: etcd, args: [--max-wals=7] }] }',
    kubeadm: 'etcd: { local: { extraArgs: [{ name: max-wals, value: "7" }] } }',
    Talos: 'debug: false\nmachine: {}\ncluster: { etcd: { extraArgs: { max-wals: "7" } } }',
    k3s: 'debug: true\ndata-dir: /a\netcd-arg: [max-wals=7]',
    'Helm values': 'replicaCount: 5\nextraEnvVars: [{ name: ETCD_MAX_WALS, value: "7" }]',
    'a list of flags': '--max-wals=7\n',
    'a versioned binary': '[Service]\nExecStart=/opt/etcd-3.5.21 --max-wals=7',
    'docker run': '[Service]\nExecStart=/bin/docker run -e ETCD_MAX_WALS=7 etcd:v3.5.21',
    'systemctl show': 'ExecStart={ path=/bin/etcd ; argv[]=/bin/etcd --max-wals=7 ; pid=0 }',
    ps: 'root 1 0.0 /bin/etcd --max-wals=7\nroot 2 0.0 grep --color=auto etcd',
    'kubectl describe':
      'Name:  a\nContainers:\n  etcd:\n    Command:\n      etcd\n      --max-wals=7\n    State:  Running\n      Started:  Mon',
    "kubeadm's config map":
      'kind: ConfigMap\ndata:\n  All: |\n    etcd:\n      local: { extraArgs: { max-wals: "7" } }',
    'a config map of variables': 'kind: ConfigMap\ndata:\n  NOTE: it\'s\n  ETCD_MAX_WALS: "7"',
    "k3s's unit": "[Service]\nExecStart=/bin/k3s server '--cluster-init' '--etcd-arg' 'max-wals=7'",
    kOps: 'spec: { etcdClusters: [{ manager: { env: [{ name: ETCD_MAX_WALS, value: "7" }] } }] }',
    'a copied terminal': 'root@a:~# cat etcd.yml\nmax-wals: 7',
  })) {
    it(`reads ${shape}`, async () => {
      const { settings, unread } = await read(text);
      expect([settings.map((it) => `${it.name}=${it.value}`), unread]).to.deep.equal([
        ['max-wals=7'],
        [],
      ]);
    });
  }

  it('names a setting that stands where it does not look', async () => {
    const { unread } = await read('etcd-arg: [max-wals=7]\nscript: etcd --enable-v2 # --pre-vote');
    expect(unread.map((it) => `${it.line} ${it.written}`)).to.deep.equal(['2 --enable-v2']);
  });

  it("names a setting in a chart's or a playbook's spelling, unless it reads it or it is empty", async () => {
    const chart = await read(
      'replicaCount: 3\nsnapshotCount: 5\nautoCompactionMode: ""\nlogLevel: info',
    );
    expect(chart.unread.map((it) => it.written)).to.deep.equal(['snapshotCount']);
    const playbook = await read('etcd_version: v3.5.21\netcd_snapshot_count: 5\netcd_max_wals: 7');
    expect(listed(playbook)).to.deep.equal(['2 --snapshot-count 5']);
    expect(playbook.unread.map((it) => it.written)).to.deep.equal(['etcd_max_wals']);
  });

  it('keeps the lines of a file inside a config map', async () => {
    const config = await read(
      'kind: ConfigMap\ndata:\n  etcd.yml: |\n    name: a\n    max-wals: 7',
    );
    expect(listed(config)).to.deep.equal(['4 name a', '5 max-wals 7']);
  });

  for (const [text, files] of [
    ['. /a\nexec etcd --name=a', 1],
    ['docker run --env-file=/a etcd:v3.5.21 --name=a', 1],
    ['[Service]\nExecStart=docker run --env-file /a etcd:v3.5.21 --name=a', 1],
    ['[Service]\nEnvironmentFile=-/a\nEnvironmentFile=-/b\nExecStart=etcd --name=a', 1],
    ['[Service]\nEnvironmentFile=/a\nEnvironmentFile=/b\nExecStart=etcd --name=a', 2],
  ]) {
    it(`waits for the variables that ${JSON.stringify(text)} takes from elsewhere`, async () => {
      const unreadWith = async (count) => {
        const others = Array(count).fill(save('a.env', 'ETCD_MAX_WALS=7'));
        return (await readConfig(save('start', text), ...others)).unread;
      };
      expect(await unreadWith(files - 1)).not.to.be.empty;
      expect(await unreadWith(files)).to.be.empty;
    });
  }

  it('reads a unit together with its environment file', async () => {
    const config = await readConfig(
      save('a.service', '[Service]\nEnvironmentFile=/a\nExecStart=etcd --max-wals=${WALS}'),
      save('a.env', 'WALS=7\nETCD_PRE_VOTE=true'),
    );
    expect([listed(config), config.unread]).to.deep.equal([
      ['3 --max-wals 7', '2 ETCD_PRE_VOTE true'],
      [],
    ]);
  });

  it('refuses YAML that would exhaust its parser', async () => {
    expect(await refusalOf(read('{\n'.repeat(100_000)))).to.contain('nested');
    expect(await refusalOf(read('a: &a [*a]\n'.repeat(20_000)))).to.contain('aliases');
  });

  it('reads or refuses any mangled file, and lets nothing private through', async () => {
    let accepted = 0;
    const cut = fc.tuple(fc.nat(), fc.nat(12), fc.constantFrom('', '"', '\n', ' ', ':', '*', '$'));
    const property = fc.asyncProperty(fc.constantFrom(...SAMPLES), cut, async (name, edit) => {
      const text = textOf(name);
      const start = edit[0] % text.length;
      const mangled = text.slice(0, start) + edit[2] + text.slice(start + edit[1]);
      const config = await read(mangled).catch((error) => {
        expect(error).to.be.instanceOf(ReproError);
      });
      if (!config) return;
      accepted++;
      const shown = [
        splitConfig(config, '3.5.21'),
        editsAlong(config, hopsOf(['3.5.21', '3.7.0'])),
      ];
      expect(JSON.stringify(shown)).not.to.match(/private[./]/);
    });
    await fc.assert(property, { seed: 7, numRuns: 300 });
    expect(accepted).to.be.within(150, 299);
  });
});
