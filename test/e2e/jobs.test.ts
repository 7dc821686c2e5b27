import { expect } from 'chai';
import { run } from '../../harness/index.ts';
import { useCommand } from '../support/command.ts';

describe('--jobs', () => {
  const place = useCommand();

  it('is kept to, though a case only waits on etcd', async () => {
    const lone = (name) => ({ name, cluster: { size: 1, timing: 'real' }, path: ['3.5.21'] });
    const matrix = place.save('m.yaml', JSON.stringify({ cases: [lone('a'), lone('b')] }));
    const begun = new Set<string>();
    let hasOneEnded = false;
    await run([matrix], {
      jobs: 1,
      out: `${place.folder}/out`,
      onCase: () => (hasOneEnded = true),
      onProgress: ({ subject, done }) => {
        if (!hasOneEnded && !done && subject.startsWith('m/')) begun.add(subject);
      },
    });
    expect([...begun]).to.deep.equal(['m/a']);
  });
});
