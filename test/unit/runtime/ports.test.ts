import { createServer } from 'node:net';
import { expect } from 'chai';
import { Ports } from '../../../harness/runtime/ports.ts';

describe('ports', () => {
  it('rise, and are never shared between clusters', async () => {
    const clusters = Array.from({ length: 12 }, () => new Ports());
    const taken = await Promise.all(
      clusters.map((ports) => Promise.all(Array.from({ length: 120 }, () => ports.next()))),
    );
    await Promise.all(clusters.map((it) => it.close()));
    expect(new Set(taken.flat()).size).to.equal(12 * 120);
    for (const ports of taken)
      expect(ports.map(String)).to.deep.equal(ports.map(String).toSorted());
  });

  it("pass over one that is somebody's", async () => {
    const ports = new Ports();
    const first = await ports.next();
    const server = createServer();
    await new Promise((resolve) => server.listen(first + 1, '127.0.0.1', resolve));
    const second = await ports.next();
    server.close();
    await ports.close();
    expect(second).to.equal(first + 2);
  });
});
