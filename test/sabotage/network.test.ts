import { expect } from 'chai';
import { useCommand } from '../support/command.ts';
import { wrappedEtcd } from '../support/sabotage.ts';

describe('a cut', () => {
  const place = useCommand();

  it('does not count if a member calls its peers some other way', async () => {
    const direct = await wrappedEtcd(place, 'unset HTTP_PROXY HTTPS_PROXY; exec "$etcd" "$@"');
    const { cases } = await place.run('cases: [{ path: [3.5.21, { isolate: m1 }] }]', ...direct);
    expect(cases[0].outcome).to.equal('error');
    expect(cases[0].summary).to.include('no link can be cut');
  });

  it('catches a minority that takes writes', async () => {
    // At its second start, m3 makes itself a cluster of one.
    const splitBrain = await wrappedEtcd(
      place,
      `mark="$0.started"; case "$*" in *--name=m3*) [ -e "$mark" ] && set -- "$@" --force-new-cluster; : >"$mark" ;; esac; exec "$etcd" "$@"`,
    );
    const path = `[3.5.21, { isolate: m3 }, { restart: m3 }, { await-log: 'Name:m3 ClientURLs' }, check]`;
    const { cases, stdout } = await place.run(`cases: [{ path: ${path} }]`, ...splitBrain);
    expect(cases[0].outcome).to.equal('broken');
    expect(stdout).to.include('m3 served a write, though it is cut off from the quorum');
  });
});
