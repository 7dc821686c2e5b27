import { dirname, resolve } from 'node:path';
import { type ClientSettings, DEFAULT_KUBERNETES, KUBE_APISERVER } from '../model/client.ts';
import { type Field, isMapping } from './field.ts';
import { LIMITS } from './limits.ts';
import { WrittenBuiltInClient, WrittenOwnClient } from './schema.ts';

/** Reads the key `clients`: a list, or one client by itself. */
export function readClients(field: Field): ClientSettings[] {
  if (field.value === undefined || field.value === null) return [];
  const items = Array.isArray(field.value) ? field.children() : [field];
  if (items.length > LIMITS.clients) field.refuse(`the limit is ${LIMITS.clients} clients`);
  const clients = items.map(readClient);
  const twice = clients.findIndex(
    ({ name }, at) => clients.findIndex((it) => it.name === name) < at,
  );
  items[twice]?.refuse(`two clients are named "${clients[twice]?.name ?? ''}"`);
  return clients;
}

function readClient(field: Field, index: number): ClientSettings {
  const written = isMapping(field.value) ? field.value : { name: field.value };
  const isBuiltIn =
    !('run' in written) && (written.name === KUBE_APISERVER || !isMapping(field.value));
  if (isBuiltIn) {
    const { name, version = DEFAULT_KUBERNETES } = field
      .holding(written)
      .parse(WrittenBuiltInClient);
    return { name, version };
  }
  const { name = `client-${index + 1}`, cwd = '', ...rest } = field.parse(WrittenOwnClient);
  return { name, ...rest, cwd: resolve(dirname(field.place.file), cwd) };
}
