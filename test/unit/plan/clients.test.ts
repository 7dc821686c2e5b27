import { expect } from 'chai';
import { casesOf } from '../../../harness/commands/load.ts';
import { matrixOf } from '../../../harness/matrix/write.ts';
import { actionsOf } from '../../../harness/model/plan.ts';
import { planCase } from '../../../harness/plan/planner.ts';

const planOf = (text) => planCase(casesOf(text, '/in/m.yaml')[0], 1);
const withPath = (path, keys = 'clients: [kube-apiserver]') =>
  `${keys}\ncases:\n  - path: [${path}]`;

describe('planning clients', () => {
  it('starts them after the setup, and again after the last hop has been judged', () => {
    const { phases, clientTools } = planOf(
      withPath(
        '3.5.21, enable-auth, 3.6.4, put',
        'cluster: { size: 1, tls: true }\nclients: kube-apiserver',
      ),
    );
    expect(
      actionsOf({ phases })
        .map((it) => it.do)
        .join(' '),
    ).to.equal(
      'found settle enable-auth start-client put stop start settle put settle start-client settle',
    );
    expect(clientTools).to.deep.equal([{ version: '1.34.0', program: 'kube-apiserver' }]);
  });

  it("lets a case override the matrix's, and writes them back as they were read", () => {
    const text = `clients: [kube-apiserver]
cases:
  - { name: none, clients: [], path: [3.5.21] }
  - { name: own, clients: [{ name: kube-apiserver, version: v1.33.2 }, { run: ./app }], path: [3.5.21, { exec: ./b }] }`;
    const [none, own] = casesOf(text, '/in/m.yaml');
    expect(none.clients).to.be.empty;
    expect(own.clients).to.deep.equal([
      { name: 'kube-apiserver', version: '1.33.2' },
      { name: 'client-2', run: './app', cwd: '/in' },
    ]);
    const [again] = casesOf(matrixOf(own), '/elsewhere/m.yaml');
    expect([again.clients, again.path[0].step]).to.deep.equal([own.clients, own.path[0].step]);
  });

  for (const [text, cause] of [
    [
      withPath('3.5.21', 'clients: [kube-api]'),
      'm.yaml:1: clients.name: unknown value "kube-api". Choose from: kube-apiserver',
    ],
    [withPath('3.5.21', 'clients: [{ name: app }]'), 'clients.run: is missing'],
    [withPath('3.5.21', 'clients: [kube-apiserver, kube-apiserver]'), 'two clients are named'],
    [
      withPath('3.5.21', 'clients: [{ name: kube-apiserver, version: ../1 }]'),
      'must be a release of Kubernetes',
    ],
    [withPath('3.5.21, enable-auth'), 'needs `tls: true`'],
    [
      withPath('3.5.21, { exec: a | b }'),
      'm.yaml:3: case "3.5.21,exec=a | b": the command has "|", which needs `shell: true`',
    ],
    [withPath('3.5.21, { exec: echo $HOME }'), 'has "$HOME"'],
    [withPath(`3.5.21, { exec: echo 'a }`), 'never closed'],
  ]) {
    it(`refuses with: ${cause}`, () => expect(() => planOf(text)).to.throw(cause));
  }
});
