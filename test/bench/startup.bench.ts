import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { figure, interleave, official, ours, printTable, scratch, startServer } from './harness.ts';

const directory = scratch();
const names = readdirSync(new URL('../../servers', import.meta.url));

const footprints = new Map();
const timeToToolList = (script, name) => async () => {
  const start = performance.now();
  const server = await startServer(script, name === 'filesystem' ? [directory] : []);
  const { tools } = await server.request('tools/list');
  const elapsed = performance.now() - start;
  footprints.set(script, { megabytes: server.peakMegabytes(), listBytes: JSON.stringify(tools).length });
  await server.stop();
  return elapsed;
};

const bareNode = () => spawnSync(process.execPath, ['-e', ''], { env: {} });
const times = await interleave(
  Object.fromEntries([
    ['bare', bareNode],
    ...names.map((name) => [name, timeToToolList(ours(name), name)]),
    ...names.map((name) => [`official ${name}`, timeToToolList(official(name), name)]),
  ]),
  { rounds: 15 },
);

printTable(
  `Spawn to first tool list, median of 15 (Node itself starts and ends in ${figure(times.bare)} ms)`,
  names.map((name) => ({
    Server: name,
    'Ours, ms': times[name],
    'Official, ms': times[`official ${name}`],
    'Times faster': times[`official ${name}`] / times[name],
    'Our peak, MB': footprints.get(ours(name)).megabytes,
    'Its peak, MB': footprints.get(official(name)).megabytes,
    'Our tool list, bytes': footprints.get(ours(name)).listBytes,
  })),
);
