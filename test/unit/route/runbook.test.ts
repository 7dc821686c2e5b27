import { expect } from 'chai';
import { execa } from 'execa';
import { readSubject } from '../../../harness/commands/rehearse/subject.ts';
import { PROFILES } from '../../../harness/route/profiles.ts';
import { stepsIn } from '../../support/operator.ts';
import { runbookOf } from '../../support/runbook.ts';
import { useSavedFiles } from '../../support/saved-files.ts';

describe('a runbook', () => {
  const save = useSavedFiles();
  const runbook = async (
    path: string,
    { config = '', like = '', members = '', ...options } = {},
  ) => {
    const subject = await readSubject(path.split(' '), {
      ...options,
      like: like ? [like] : undefined,
      config: config ? save('config', config) : undefined,
      members: members ? save('members', members) : undefined,
    });
    return runbookOf(subject);
  };
  const commandsUnder = (markdown: string, ...titles: string[]): string =>
    stepsIn(markdown)
      .filter(({ headings }) => titles.every((it, index) => headings[index]?.startsWith(it)))
      .map((it) => it.commands ?? '')
      .join('\n');
  const listOf = (...names: string[]) =>
    names
      .map(
        (it, n) =>
          `a${n}, started, ${it}, https://192.0.2.${n}:2380, https://192.0.2.${n}:2379, false`,
      )
      .join('\n');

  it('states its conditions before any step', async () => {
    expect(await runbook('3.5.37', { to: '3.6' })).to.match(
      /only on these conditions[^#]*- \[ \] No member holds v2 keys/,
    );
  });

  it('names the members of a list in order, and gates the stop of each', async () => {
    const text = await runbook('3.6.18 3.7.5', { members: listOf('oak', 'ash', 'elm') });
    expect(text)
      .to.match(/### Member ash[^]*### Member elm[^]*### Member oak/)
      .and.not.include('URL_1');
    expect(commandsUnder(text, 'Step 1').replaceAll('\n', ' ')).to.match(
      /check --to=3.7.5.*move-leader a0.*192.0.2.0:2379 etcdctl snapshot save.*snapshot restore.*--save=.*--stop=a1.*restart.*--stop=a2.*restart.*--stop=a0.*restart.*--since=/,
    );
    expect(text).to.include('(https://etcd.io/docs/v3.7/upgrades/upgrade_3_7/)');
  });

  it("keeps a member's name and paths as text, in the page and in each command", async () => {
    const name = "a'`id`$(id)<b>";
    const text = await runbook('3.6.18 3.7.5', {
      members: listOf(name, 'b', 'c'),
      config: "etcd --data-dir '/my data;x' --wal-dir /wal",
    });
    const [restore] = /"\$RELEASES"\S+etcdutl snapshot restore[^]*?--mark-compacted/.exec(
      commandsUnder(text, 'Step 1', 'If the quorum'),
    );
    const { stdout } = await execa('bash', ['-c', `printf '%s\\n' ${restore}`]);
    expect(stdout.split('\n')).to.include.members([
      `--name=${name}`,
      '--data-dir=/my data;x/restored',
      '--wal-dir=/wal',
    ]);
    expect(text.replace(/```sh[^]*?```|`[^`\n]*`/g, '')).not.to.match(/(?<!\\)<b>/);
  });

  for (const { name } of PROFILES)
    it(`for ${name} has only commands that a shell can parse, and a restore in each step`, async () => {
      const text = await runbook('3.4.16', { to: '3.7', like: name, auth: true });
      await execa('bash', ['-n'], { input: commandsUnder(text) });
      expect(text.match(/^### .*restore the backup/gm)).to.have.length(
        text.match(/^## Step/gm).length,
      );
      expect(text).not.to.match(/undefined|Stop it with SIGTERM/);
    });

  for (const [like, words] of Object.entries({
    systemd: /install .*3.7.5\/etcd[^]*systemctl restart/,
    kubeadm:
      /crictl pull registry.k8s.io\/etcd:3.7.5-0[^]*mv \S+ \/etc\/kubernetes\/manifests\/etcd.yaml/,
    'cluster-api': /kubectl edit kubeadmcontrolplane/,
    talos: /patch machineconfig --mode=staged .*etcd:v3.7.5[^]*reboot/,
    k3s: /k3s etcd-snapshot save[^]*systemctl restart k3s/,
    rke2: /INSTALL_RKE2_VERSION[^]*systemctl restart rke2-server/,
    kops: /kops edit cluster[^]*kops rolling-update cluster/,
    openshift: /cluster-backup.sh[^]*oc adm upgrade --to/,
    'etcd-druid': /kubectl edit etcd[^]*operation=reconcile/,
  }))
    it(`upgrades with the commands of ${like}`, async () => {
      expect(commandsUnder(await runbook('3.6.18 3.7.5', { like }), 'Step 1'))
        .to.match(words)
        .and.not.include('member add');
    });

  it('gives a static pod the new registry and tag, and pulls that before the member stops', async () => {
    const commands = commandsUnder(await runbook('3.6.18 3.7.5', { like: 'kubeadm' }), 'Step 1');
    const [, sed] = /crictl pull[^]*?sed -i ('.*')[^]*?mv /.exec(commands);
    const input = '    image: k8s.gcr.io/etcd:3.6.18-3';
    const { stdout } = await execa('bash', ['-c', `sed ${sed}`], { input });
    expect(stdout).to.equal('    image: registry.k8s.io/etcd:3.7.5-0');
  });

  it('gives both restored directories their old owner', async () => {
    const text = await runbook('3.6.18 3.7.5', { config: 'etcd --data-dir /d --wal-dir /wal' });
    expect(commandsUnder(text, 'Step 1', 'If the quorum')).to.include(
      'chown -R --reference=/d/member."$old" /d/member /wal',
    );
  });

  it('lets no node of k3s or RKE2 found a second cluster in a restore', async () => {
    for (const like of ['k3s', 'rke2'])
      expect(await runbook('3.6.18 3.7.5', { like })).to.match(
        /`server`, take it out[^]*--cluster-reset [^]*leads to `NAME_3`[^]*db.old/,
      );
  });

  it('wipes all nodes of Talos at once in a restore, so that none joins the others again', async () => {
    const text = await runbook('3.6.18 3.7.5', { like: 'talos' });
    expect(commandsUnder(text, 'Step 1', 'If the quorum')).to.match(
      /--nodes='?NODE_1,NODE_2,NODE_3'? reset/,
    );
  });

  it('takes the last member back first, if it does not start on the new release', async () => {
    expect(await runbook('3.6.18 3.7.5')).to.include('If `NAME_3` was changed too');
  });

  it('says where a tool cannot take a step, and what comes nearest', async () => {
    const text = await runbook('3.5.37', { to: '3.6', like: 'openshift' });
    expect(text)
      .to.include('does not let you lower the snapshot count. The nearest thing')
      .and.not.include('downgrade enable');
    expect(await runbook('3.5.37', { to: '3.6', like: 'etcd-druid' })).to.include(
      '`snapshotCount: 1`',
    );
  });

  it('gives no command of systemd for members that Compose, RKE or k0s runs', async () => {
    for (const config of [
      'services: { etcd: { image: etcd, command: etcd --name=a } }',
      'services: { etcd: { extra_args: { max-wals: 7 } } }',
      'spec: { storage: { etcd: { extraArgs: { max-wals: "7" } } } }',
    ])
      expect(await runbook('3.6.18 3.7.5', { config }))
        .to.include('With your deployment tool')
        .and.not.include('systemctl');
  });

  it('has the v2 keys deleted before the v2 API is turned off, and checks again before 3.6', async () => {
    const text = await runbook('3.5.37', { to: '3.6', config: 'etcd --enable-v2' });
    expect(text).to.match(/-X DELETE[^]*`--enable-v2=true` → \(remove it\)/);
    expect(commandsUnder(text, 'Step 2', 'Before')).to.include('check v2store');
    expect(text).to.include('A backup has no v2 data');
  });

  it("asks for a raft snapshot in the config's own form, and sees it without the log", async () => {
    const text = await runbook('3.5.37', {
      to: '3.6',
      config: 'log-level: warn\nsnapshot-count: 100',
    });
    expect(text).to.match(
      /`snapshot-count: 100` → `snapshot-count: 1`[^]*'\*.snap' -newer[^]*`snapshot-count: 1` → `snapshot-count: 100`/,
    );
  });

  it('validates a downgrade, and says how to call it off', async () => {
    expect(commandsUnder(await runbook('3.6.18 3.7.5'), 'Step 1', 'After the point')).to.match(
      /downgrade validate 3.6[^]*downgrade enable 3.6[^]*3.6.18\/etcd[^]*downgrade cancel/,
    );
  });

  it('offers the rolling downgrade to a late 3.4 before the restore, if authentication is off', async () => {
    expect(await runbook('3.4.45 3.5.37')).to.match(
      /next-cluster-version-compatible`. This was not rehearsed[^]*### If the quorum is lost/,
    );
    for (const text of [
      await runbook('3.4.16 3.5.37'),
      await runbook('3.4.41 3.5.37', { auth: true }),
    ])
      expect(text).not.to.include('next-cluster-version-compatible');
  });

  it('tells of a bug of mixed versions in the hop that mixes them', async () => {
    const [, patch, minor] = (await runbook('3.4.16', { to: '3.5', auth: true })).split(
      /^## Step/m,
    );
    expect(patch).not.to.include('password-lost-mid-upgrade');
    expect(minor).to.include('password-lost-mid-upgrade');
  });

  it('prefers a certificate to a password, and reads the password without showing it', async () => {
    expect(await runbook('3.6.18 3.7.5', { like: 'kubeadm', auth: true })).to.match(
      /Skip this if your certificate[^]*read -rs ETCDCTL_PASSWORD/,
    );
  });

  it('gives a learner the first turn, and does not count it towards the quorum', async () => {
    const members = listOf('a', 'b', 'c').replace(/false\s*$/, 'true');
    const markdown = await runbook('3.5.33 3.5.37', { members });
    expect(markdown)
      .to.include('move-leader a1')
      .and.include('2 members')
      .and.not.include('--stop');
  });

  it('lets a small cluster roll back a member that is down', async () => {
    const skip = 'If a member is down, skip the wait';
    expect(await runbook('3.5.33 3.5.37', { size: 1 })).to.include(skip);
    expect(await runbook('3.5.33 3.5.37', { size: 3 })).to.not.include(skip);
  });
});
