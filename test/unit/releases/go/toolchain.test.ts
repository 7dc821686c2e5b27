import { expect } from 'chai';
import { meets } from '../../../../harness/releases/go/toolchain.ts';

describe('the choice of a toolchain', () => {
  it('takes only a Go that will do', () => {
    expect(meets('1.24', { version: '1.24.0' })).to.equal(true);
    expect(meets('1.24.10', { version: '1.24.9' })).to.equal(true);
    expect(meets('1.9.7', { version: '1.21' })).to.equal(false);
    expect(meets('1.21.13', { version: '1.21', exact: true })).to.equal(true);
    expect(meets('1.22.0', { version: '1.21', exact: true })).to.equal(false);
  });
});
