import { expect } from 'chai';
import { planOf, titlesOf } from '../../support/cases.ts';
import { refusal } from '../../support/refusal.ts';

const titlesAt = (phase, path) => titlesOf(planOf(`path: [${path}]`).phases[phase]);

describe('planning a request', () => {
  for (const [path, cause] of [
    ['3.4.16, auth-status', '`auth-status` needs etcd 3.5 or later, and m3 runs 3.4.16'],
    ['3.6.4, { v2: /keys }', '`v2` needs etcd older than 3.6, and m3 runs 3.6.4'],
    ['3.0.17, { grant-lease: 1 }, { check-lease: 1 }', 'needs etcd 3.1 or later'],
    ['3.5.21, login', '`login` needs authentication, which no earlier step has set up'],
    ['3.5.21, enable-auth, { status: { as: bob } }', 'needs the user bob'],
    ['3.5.21, { add-user: { name: bob, role: ops } }', 'needs the role ops'],
    ['3.5.21, { permit: ops }', 'needs the role ops'],
    ['3.5.21, { grant-lease: 1 }, { await-expiry: 2 }', 'needs the lease 2'],
    ['3.5.21, enable-auth, enable-auth', 'an earlier step has set up authentication already'],
    ['3.5.21, backup, enable-auth, restore, login', 'needs authentication'],
    ['3.5.21, backup, compact, restore, { watch: compacted }', 'needs a compaction'],
    ['3.5.21, { start: { member: all, version: 3.6.4 } }', 'no member is down by then'],
    ['3.5.21, { start: all, refused: x }', '`refused` needs one member of the cluster'],
    ['3.5.21, { stop: m1 }, fill-quota, { force-new-cluster: m1 }', 'm1 was down for a change'],
    ['3.5.21, { isolate: m1 }, { kill: { member: m1, while: compacting } }', 'm1 is cut off'],
    ['3.5.21, { stop: m1 }, { stop: m2 }, health', '`health` needs a quorum'],
    ['3.5.21, { add-user: root }', 'root is made by `enable-auth`'],
    ['3.5.21, { grant-lease: 0 }', 'must not be 0'],
    ['3.5.21, { v2: "@example.com/keys" }', 'must be a path such as /keys/a'],
  ]) {
    it(`refuses ${path}`, () => {
      expect(refusal(() => planOf(`path: [${path}]`)))
        .to.match(/^m\.yaml:2: /)
        .and.include(cause);
    });
  }

  it('asks only the member that takes the call for the feature', () => {
    const mixed = '3.4.16, { restart: { member: m2, version: 3.5.21 } }';
    expect(titlesAt(2, `${mixed}, { auth-status: m2 }`)).to.deep.equal(['auth-status via m2']);
    expect(refusal(() => titlesAt(2, `${mixed}, { auth-status: m1 }`))).to.include(
      'm1 runs 3.4.16',
    );
  });

  it('warns of a watch on a member that is cut off, only if it has never served since its start', () => {
    const warningsOf = (steps) =>
      planOf(`path: [3.5.21, { isolate: m1 }, ${steps}, { watch: { via: m1 } }, heal]`).warnings;
    expect(warningsOf('put')).to.be.empty;
    expect(warningsOf('{ kill: all }, { start: all }').join()).to.include('`watch` goes to m1');
    expect(warningsOf('{ kill: all }, { start: all }, heal, { isolate: m1 }')).to.be.empty;
  });

  it('keeps through a restore the users that the backup had', () => {
    const path = '3.5.21, enable-auth, { add-user: bob }, backup, restore, { login: bob }';
    expect(titlesAt(5, path)).to.deep.equal(['login bob via m6']);
  });
});

describe('planning a new peer URL', () => {
  it('restarts a running member, so that it listens there', () => {
    expect(titlesAt(1, '3.5.21, { update-peer-url: m1 }')).to.deep.equal([
      'give m1 a new peer URL via m3',
      'stop m1',
      'start m1 on 3.5.21',
    ]);
  });

  it('leaves a member down that was down', () => {
    expect(titlesAt(2, '3.5.21, { stop: m3 }, { update-peer-url: m3 }')).to.deep.equal([
      'give m3 a new peer URL via m2',
    ]);
  });
});
