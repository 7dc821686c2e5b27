import { expect } from 'chai';
import { useCommand } from '../support/command.ts';

describe('a restore', () => {
  const place = useCommand();

  it('brings authentication back as the backup had it, on or off', async () => {
    const { cases } = await place.run(`
      cluster: { size: 1, flags: { bcrypt-cost: 4 } }
      cases:
        - name: backed-up-with-it
          path: [3.5.37, enable-auth, { add-user: alice }, backup, restore, { login: alice }, put]
        - name: backed-up-before-it
          path: [3.5.37, backup, enable-auth, restore, put, enable-auth, put]`);
    expect(cases.map((it) => it.outcome)).to.deep.equal(['healthy', 'healthy']);
  });
});
