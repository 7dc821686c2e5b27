import { tmpdir } from 'node:os';
import { expect } from 'chai';
import fc from 'fast-check';
import { Masker } from '../../../../harness/workloads/clients/masker.ts';
import { secretsIn } from '../../../../harness/workloads/clients/secrets.ts';

function masked(env, ...chunks) {
  const secrets = secretsIn(env);
  const masker = new Masker(() => secrets);
  return chunks.map((it) => masker.write(it)).join('') + masker.end();
}

describe("masking of a command's output", () => {
  it('hides a value whatever its name, and names the variable', () => {
    const env = { MY_TOKEN: 'x', DEPLOY: 'hunter2', WORDS: 'correcthorse' };
    expect(masked(env, 'exit x: hunter2, acorrecthorse\n')).to.equal(
      'exit [$MY_TOKEN]: [$DEPLOY], a[$WORDS]\n',
    );
  });

  it('takes an empty password for no secret', () => {
    const masker = new Masker(() => [{ text: '', mask: '[password]' }]);
    expect(masker.write('root: logged in\n')).to.equal('root: logged in\n');
  });

  it('leaves paths, switches, versions and short words readable', () => {
    const env = {
      KEY_DIR: tmpdir(),
      USE_AUTH: 'true',
      ETCD: '3.5.21',
      MODE: 'test',
      USER: 'operator',
    };
    const text = Object.values(env).join(' ');
    expect(masked({ ...env, EMPTY_TOKEN: '' }, text)).to.equal(text);
  });

  it('hides the parts and spellings that programs print', () => {
    const env = {
      DB: 'postgres://app:s3cr@db/app',
      PEM: '-----BEGIN-----\r\nMIIEvQIBADAN\r\n',
      JSON: '{"id":"a1b2c3d4e5f6a7b8c9"}',
      ODD: `it's "a b"`,
    };
    for (const [text, name] of [
      ['s3cr', 'DB'],
      ['MIIEvQIBADAN', 'PEM'],
      ['a1b2c3d4e5f6a7b8c9', 'JSON'],
      [`it's \\"a b\\"`, 'ODD'],
      [`it'\\''s "a b"`, 'ODD'],
      [`it's%20%22a%20b%22`, 'ODD'],
    ])
      expect(masked(env, `<${text}>`)).to.equal(`<[$${name}]>`);
    expect(masked(env, btoa(`${env.ODD}\n`))).to.match(/^\[\$ODD\].{0,4}$/);
  });

  it('leaves nothing of secrets that overlap', () => {
    expect(masked({ A: 'abcd1234', B: '1234wxyz' }, '<abcd1234wxyz>')).to.equal('<[$A]>');
  });

  it('gives the same for any chunks, also in a line that is too long to hold', () => {
    const env = { SHORT: 'marker-1', LONG: 'marker-1-and-more' };
    const text = `${'.'.repeat(15_980)}${` ${env.LONG} ${env.SHORT}`.repeat(4)}\n${env.LONG}`;
    const cuts = fc.array(fc.integer({ min: 15_970, max: text.length }), { maxLength: 20 });
    const property = fc.property(cuts, (places) => {
      const ends = [...places.sort((a, b) => a - b), text.length];
      const chunks = ends.map((end, index) => text.slice(ends[index - 1] ?? 0, end));
      expect(masked(env, ...chunks).slice(15_980)).to.equal(
        `${' [$LONG] [$SHORT]'.repeat(4)}\n[$LONG]`,
      );
    });
    fc.assert(property, { seed: 1 });
  });
});
