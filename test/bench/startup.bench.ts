import { existsSync, readdirSync } from 'node:fs';
import { interleave, official, ours, printTable, scratch, startServer } from './harness.ts';

const directory = scratch();
const names = readdirSync(new URL('../../servers', import.meta.url)).filter((name) => existsSync(ours(name)));

const timeToToolList = (script, name) => async () => {
  const start = performance.now();
  const server = await startServer(script, name === 'filesystem' ? [directory] : []);
  await server.request('tools/list');
  const elapsed = performance.now() - start;
  await server.stop();
  return elapsed;
};

const withPeer = ['filesystem', 'memory', 'everything', 'sequential-thinking'];
const times = await interleave(
  Object.fromEntries([
    ...names.map((name) => [name, timeToToolList(ours(name), name)]),
    ...withPeer.map((name) => [`official ${name}`, timeToToolList(official(name), name)]),
  ]),
  { rounds: 21 },
);

printTable(
  'Spawn to first tool list, median of 21',
  names.map((name) => ({
    Server: name,
    'Ours, ms': times[name],
    'Official, ms': times[`official ${name}`],
    'Times faster': withPeer.includes(name) ? times[`official ${name}`] / times[name] : undefined,
  })),
);
