import { readFile } from 'node:fs/promises';
import type { Tls } from '../etcd/client/endpoint.ts';
import type { Plan } from '../model/plan.ts';

export interface Certificates {
  files: Record<keyof Tls, string>;
  pems: Tls;
}

/** A throwaway certificate that is good for every member that the plan names. */
export async function makeCertificates(folder: string, plan: Plan): Promise<Certificates> {
  const { writeCertificates } = await import('../etcd/certificates.ts');
  const files = await writeCertificates(folder, plan.members);
  const [ca, cert, key] = await Promise.all([
    readFile(files.ca),
    readFile(files.cert),
    readFile(files.key),
  ]);
  return { files, pems: { ca, cert, key } };
}
