// Removes the containers that have a label. harness/docker/watchdog.ts runs it once the harness has
// died, so it is plain JavaScript that needs nothing but Node.
//
//   node remove-containers.js ENDPOINT_JSON LABEL
import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';

const [endpoint = '', label] = process.argv.slice(2);

/** @param {string} method @param {string} path */
async function call(method, path) {
  const [response] = await once(
    request({ ...JSON.parse(endpoint), method, path }).end(),
    'response',
  );
  return response;
}

const filters = encodeURIComponent(JSON.stringify({ label: [label] }));
const found = await json(await call('GET', `/containers/json?all=1&filters=${filters}`));
const containers = /** @type {{ Id: string }[]} */ (found);
await Promise.allSettled(
  containers.map(async ({ Id }) =>
    (await call('DELETE', `/containers/${Id}?force=1&v=1`)).resume(),
  ),
);
