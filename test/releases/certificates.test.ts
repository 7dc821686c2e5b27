import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { Agent, request } from 'undici';
import { writeCertificates } from '../../harness/etcd/certificates.ts';
import { createReleases } from '../../harness/releases/releases.ts';
import { processRuntime } from '../../harness/runtime/process.ts';
import type { Site } from '../../harness/runtime/runtime.ts';
import { rejection } from '../support/refusal.ts';
import { layOut } from '../support/runtime-contract.ts';
import { soon } from '../support/soon.ts';

describe('the throwaway certificates', () => {
  let site: Site;
  afterEach(() => site.close({ keep: false }));

  for (const version of [
    '3.1.16',
    '3.2.5',
    '3.2.21',
    '3.3.15',
    '3.4.16',
    '3.5.21',
    '3.6.4',
    '3.7.5',
  ]) {
    it(`give mutual TLS between the members of ${version}, and to its clients`, async () => {
      const { path } = await createReleases().get(version);
      site = await processRuntime(() => path).open();
      const { files } = await writeCertificates(join(site.folder, 'tls'), ['m1', 'm2']);
      const flags = ['--', '--peer-'].flatMap((it) => [
        `${it}cert-file=${files.cert}`,
        `${it}key-file=${files.key}`,
        `${it}trusted-ca-file=${files.ca}`,
        `${it}client-cert-auth`,
      ]);
      const members = await layOut(site, ['m1', 'm2'], 'https');
      await Promise.all(members.map((it) => it.launch(version, ...flags)));

      const [ca, cert, key] = [files.ca, files.cert, files.key].map((it) => readFileSync(it));
      const health = async (connect: object) => {
        const options = { dispatcher: new Agent({ connect }), reset: true, headersTimeout: 2000 };
        return (await request(`https://${members[0].client.dial}/health`, options)).body.json();
      };
      // Two members have a quorum only if each accepts the other.
      await soon(async () =>
        expect(await health({ ca, cert, key })).to.include({ health: 'true' }),
      );
      expect(await rejection(health({ ca }))).to.be.an('error');
    });
  }
});
