import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { readMemberList } from '../../../../harness/commands/inspect/member-list.ts';
import { refusalOf } from '../../../support/refusal.ts';
import { fixture, useSavedFiles } from '../../../support/saved-files.ts';

const [simple, table, json] = ['simple', 'table', 'json'].map((form) =>
  readFileSync(fixture(`member-lists/true-learner.${form}`), 'utf8'),
);
const WARNING = '{"level":"warn","msg":"retrying of unary invoker failed"}\n';

describe('readMemberList', () => {
  const save = useSavedFiles();
  const read = async (text) =>
    (await readMemberList(save('members', text))).map(({ id, learner }) => ({ id, learner }));

  for (const [form, text] of Object.entries({
    simple,
    table,
    json,
    'a table with drawn borders': table.replaceAll('|', '│'),
    colours: simple.replaceAll('started', '\x1b[32mstarted\x1b[0m'),
    'a copied terminal': `$ etcdctl member list\n${WARNING}${simple}$ `,
    'JSON after a warning': `[root@a ~]# etcdctl member list -w json\n${WARNING}${json}`,
    "the gateway's JSON": json.replace(/(\d{18,})/g, '"$1"'),
    'JSON with --hex': json.replace(/\d{18,}/g, (id) => `"${BigInt(id).toString(16)}"`),
  })) {
    it(`reads ${form}`, async () => {
      expect(await read(text)).to.deep.equal([
        { id: 'af3fb0b0cad2fbbe', learner: true },
        { id: 'f2b6f825b6cd7ccd', learner: false },
      ]);
    });
  }

  it("reads a padded id, 3.3's five columns and the v2 API's form", async () => {
    const text = ` 3e462dcb79351aa, started, a, http://a:1, http://a:2
f2b6f825b6cd7ccd: name=b peerURLs=http://b:1 clientURLs=http://b:2 isLeader=true`;
    expect(await read(text)).to.deep.equal([
      { id: '3e462dcb79351aa', learner: undefined },
      { id: 'f2b6f825b6cd7ccd', learner: undefined },
    ]);
  });

  for (const [text, cause] of [
    ['Error: context deadline exceeded', 'lists no member'],
    [json.slice(0, 200), 'is cut short'],
    [JSON.stringify(JSON.parse(json)), 'rounded'],
    [simple.replace('f2b6', 'xxxx'), ":2: does not begin with a member's id"],
    [simple.replace(/(f2b6\w+, st).*/, '$1'), ":2: does not begin with a member's id and status"],
    [simple.replace(', true', ''), ':1: is cut short'],
  ]) {
    it(`says "${cause}"`, async () => expect(await refusalOf(read(text))).to.contain(cause));
  }
});
