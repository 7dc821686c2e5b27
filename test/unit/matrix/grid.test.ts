import { expect } from 'chai';
import { casesOf, loadCases } from '../../../harness/commands/load.ts';
import { refusal } from '../../support/refusal.ts';
import { useSavedFiles } from '../../support/saved-files.ts';

const read = (text) => casesOf(text, 'm.yaml');

describe('a grid', () => {
  const save = useSavedFiles();
  const text = `
cases:
  - name: g
    path:
      - [3.5.19, 3.5.20]
      - - 3.5.21
        - v3.5.24
      - 3.6.4
    cluster: { size: [1, 3] }
    except:
      - when: { from: 3.5.19, by: [3.5.21], size: 3 }
        expect: { reproduces: stale-learner-flag }
  - path: [3.6.4]`;

  it('calls the last hop `to`, whatever steps follow it', () => {
    const [first] = read('cases: [{ path: [3.5.19, [3.5.20, 3.5.21], [3.6.4, 3.6.5], check] }]');
    expect(first.grid.axes.map((it) => it.name)).to.deep.equal(['by', 'to']);
  });

  it('has a case for each combination, named by its values', () => {
    const cases = read(text);
    expect(cases).to.have.length(9);
    expect(cases[2]).to.include({ name: 'g/3.5.19,3.5.24,size=1', firstVersion: '3.5.19' });
    expect(cases[2].cluster.size).to.equal(1);
    expect(cases[2].path[0].step).to.include({ to: '3.5.24' });
    expect(cases[2].grid.axes.map((it) => it.name)).to.deep.equal(['from', 'by', 'size']);
  });

  it('gives an exception only to the cases that it names', () => {
    const excepted = read(text).filter((it) => it.expect !== 'healthy');
    expect(excepted.map((it) => it.name)).to.deep.equal(['g/3.5.19,3.5.21,size=3']);
  });

  it('can be chosen whole, and cut into shards that leave nothing out', async () => {
    const file = save('m.yaml', text);
    const names = async (shard?) =>
      (await loadCases([file], { cases: ['g'], shard })).map((it) => it.name);
    const shards = await Promise.all([1, 2, 3].map((index) => names({ index, total: 3 })));
    expect(shards.map((it) => it.length)).to.deep.equal([3, 3, 2]);
    expect(shards.flat()).to.have.members(await names());
  });

  it("takes the matrix's own lists, unless the case overrides them", () => {
    const cases = read(`
      upgrade: { strategy: [in-place, replace] }
      cases:
        - { name: a, path: [3.5.21, 3.6.4] }
        - { name: b, path: [3.5.21, 3.6.4], upgrade: { strategy: all-at-once } }`);
    expect(cases.map((it) => `${it.name} ${it.path[0].step.strategy}`)).to.deep.equal([
      'a/in-place in-place',
      'a/replace replace',
      'b all-at-once',
    ]);
  });

  it('names the line of a bad value', () => {
    expect(refusal(() => read(text.replace('v3.5.24', '3.5')))).to.match(/^m.yaml:7: /);
  });

  it('refuses an exception that could never apply', () => {
    expect(refusal(() => read(text.replace('by: [3.5.21]', 'by: [3.5.22]')))).to.include(
      'unknown value "3.5.22"',
    );
    expect(refusal(() => read(text.replace('from: ', 'form: ')))).to.include(
      'Did you mean "from"?',
    );
  });
});
