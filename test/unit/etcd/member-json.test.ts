import { expect } from 'chai';
import { parseMemberList } from '../../../harness/etcd/member-json.ts';

describe('parseMemberList', () => {
  it('keeps every digit of an id, and fills in what etcd leaves out', () => {
    const json = '[{"id":17489439043804298445,"peerURLs":["http://127.0.0.1:1"],"isLearner":true}]';
    expect(parseMemberList(json)).to.deep.equal([
      {
        id: 'f2b6f825b6cd7ccd',
        name: '',
        learner: true,
        peerUrls: ['http://127.0.0.1:1'],
        clientUrls: [],
      },
    ]);
  });

  it("takes Go's null for a joiner's empty list", () => {
    expect(parseMemberList('null\n')).to.deep.equal([]);
  });

  it('throws at anything else', () => {
    expect(() => parseMemberList('404 page not found')).to.throw();
    expect(() => parseMemberList('[{"id":1.5}]')).to.throw();
  });
});
