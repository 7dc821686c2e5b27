import { expect } from 'chai';
import fc from 'fast-check';
import { redact } from '../../../harness/etcd/redact.ts';

describe('redact', () => {
  it('keeps the message and ids of a slow request, and not its key', () => {
    const line = { msg: 'apply request took too long', 'local-member-id': 'ab12', size: 7 };
    const secrets = { request: 'key:"/secret"', steps: ['/secret'], error: 'no key /secret' };
    expect(JSON.parse(redact(JSON.stringify({ ...line, ...secrets })))).to.deep.equal({
      ...line,
      request: '[withheld]',
      steps: '[withheld]',
      error: '[withheld]',
    });
  });

  it('withholds a secret in any unknown field, in a cut line and in a panic', () => {
    const withheld = fc.property(
      fc.stringMatching(/^[a-z]{1,9}-name$/),
      fc.nat(60),
      (name, end) => {
        const line = JSON.stringify({ [name]: { user: 'SECRET' }, msg: 'x' });
        const lines = [line, line.slice(0, end), `panic: ${line}`, `W | etcdserver: ${line}`];
        expect(lines.map((it) => redact(it)).join()).not.to.include('SECRET');
      },
    );
    fc.assert(withheld, { seed: 1 });
  });

  it('keeps what tells why etcd did not start', () => {
    const flag = 'flag provided but not defined: -enable-v2';
    expect(redact(flag)).to.equal(flag);
    expect(redact('{"error":"listen tcp 127.0.0.1:1: bind: address already in use"}')).to.equal(
      '{"error":"address already in use"}',
    );
  });

  it("keeps a stack frame's function and a signature's phrase, and nothing around them", () => {
    const frame = 'go.etcd.io/etcd/auth.(*authStore).CheckPassword';
    expect(redact(`${frame}(0xc000, {0x1, 0x5})`)).to.equal(`${frame}(...)`);
    expect(redact('panic: SECRET: not implemented', ['not implemented'])).to.equal(
      'panic: [withheld] not implemented',
    );
  });
});
