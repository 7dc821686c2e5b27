import { mkdir, writeFile } from 'node:fs/promises';
import { isIP } from 'node:net';
import { join } from 'node:path';
import type { JsonGeneralName } from '@peculiar/x509';
import { unique } from '../util/lists.ts';
import type { Tls } from './client/endpoint.ts';

export interface Certificates {
  files: Record<keyof Tls, string>;
  pems: Tls;
}

const ECDSA = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const DAY_MS = 86_400_000;

const newKeys = () => crypto.subtle.generateKey(ECDSA, true, ['sign', 'verify']);

/**
 * Makes a throwaway CA, whose key is never stored, and one certificate that serves as server and
 * client on both peer and client ports.
 */
export async function writeCertificates(folder: string, names: string[]): Promise<Certificates> {
  // The library needs this polyfill first, and is slow to load.
  await import('reflect-metadata');
  const x509 = await import('@peculiar/x509');
  const [caKeys, keys] = await Promise.all([newKeys(), newKeys()]);
  const common = {
    signingAlgorithm: ECDSA,
    // The clock of a container engine's virtual machine may lag.
    notBefore: new Date(Date.now() - DAY_MS),
    notAfter: new Date(Date.now() + 365 * DAY_MS),
  };
  const ca = await x509.X509CertificateGenerator.createSelfSigned({
    ...common,
    name: 'CN=etcd-repro throwaway CA',
    keys: caKeys,
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
    ],
  });
  const hosts = unique(['127.0.0.1', 'localhost', ...names]);
  const cert = await x509.X509CertificateGenerator.create({
    ...common,
    // etcd takes this for the user's name, so a restored backup with authentication on lets us in.
    subject: 'CN=root',
    issuer: ca.subject,
    publicKey: keys.publicKey,
    signingKey: caKeys.privateKey,
    extensions: [
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([
        x509.ExtendedKeyUsage.serverAuth,
        x509.ExtendedKeyUsage.clientAuth,
      ]),
      new x509.SubjectAlternativeNameExtension(
        hosts.map((value): JsonGeneralName => ({ type: isIP(value) ? 'ip' : 'dns', value })),
      ),
    ],
  });
  const key = x509.PemConverter.encode(
    await crypto.subtle.exportKey('pkcs8', keys.privateKey),
    'PRIVATE KEY',
  );

  const pem = (text: string): Buffer => Buffer.from(`${text}\n`);
  const pems = { ca: pem(ca.toString('pem')), cert: pem(cert.toString('pem')), key: pem(key) };
  const at = (name: string): string => join(folder, name);
  const files = { ca: at('ca.crt'), cert: at('member.crt'), key: at('member.key') };
  await mkdir(folder, { recursive: true });
  for (const it of ['ca', 'cert', 'key'] as const)
    await writeFile(files[it], pems[it], { mode: 0o600 });
  return { files, pems };
}
