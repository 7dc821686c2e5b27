import { createPrivateKey, X509Certificate } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { writeCertificates } from '../../../harness/etcd/certificates.ts';

describe('writeCertificates', () => {
  let folder: string;
  beforeEach(() => (folder = mkdtempSync(join(tmpdir(), 'etcd-repro-test-'))));
  afterEach(() => rmSync(folder, { recursive: true }));

  it('writes a certificate for both uses and all names, signed by its CA', async () => {
    const { files } = await writeCertificates(join(folder, 'tls'), ['m1', '10.0.0.2', 'localhost']);
    const [ca, cert] = [files.ca, files.cert].map((it) => new X509Certificate(readFileSync(it)));
    expect(ca.ca).to.equal(true);
    expect(cert.verify(ca.publicKey)).to.equal(true);
    expect(cert.checkPrivateKey(createPrivateKey(readFileSync(files.key)))).to.equal(true);
    expect(cert.subjectAltName).to.equal(
      'IP Address:127.0.0.1, DNS:localhost, DNS:m1, IP Address:10.0.0.2',
    );
    expect(cert.keyUsage).to.deep.equal(['1.3.6.1.5.5.7.3.1', '1.3.6.1.5.5.7.3.2']);
    expect(statSync(files.key).mode & 0o077).to.equal(0);
  });
});
