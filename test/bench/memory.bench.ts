// MEMORY_SIZES=10000,100000,1000000 adds a million entities, which takes several minutes more.
import { closeSync, copyFileSync, openSync, statSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { evaluate, LAYOUTS } from '../../servers/memory/test/evaluation.ts';
import { interleave, official, ours, printTable, scratch, startServer } from './harness.ts';

const SIZES = (process.env.MEMORY_SIZES ?? '10000,100000').split(',').map(Number);
/** Beyond this the official server takes many seconds and several gigabytes for each call. */
const LARGEST_COMPARED = 100_000;

const TYPES = ['person', 'project', 'organization', 'place', 'event', 'tool', 'document', 'topic'];
const SYLLABLES = 'ka lo mi ren tu sa vel do ni por ba shi en gra fu to wen li mar os'.split(' ');
const VERBS = ['Works on', 'Asked about', 'Prefers', 'Moved to', 'Wrote about', 'Is learning', 'Met with'];

function seeded(seed) {
  return () => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return seed / 2 ** 32;
  };
}

const word = (number) =>
  [...number.toString(20)].map((digit) => SYLLABLES[Number.parseInt(digit, 20)]).join('');
const nameOf = (index) => `${word(400 + (index % 5000))} ${index}`;
const codeOf = (index) => `ref-${(Math.imul(index + 1, 2654435761) >>> 0).toString(36)}`;

/** Five observations and two relations for each entity, in words of which a few are common and most are rare. */
function writeGraph(path, size) {
  const random = seeded(size);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const phrase = () => Array.from({ length: 6 }, () => word(Math.floor(20_000 ** random()))).join(' ');
  const file = openSync(path, 'w');
  const write = (record) => writeSync(file, `${JSON.stringify(record)}\n`);
  for (let index = 0; index < size; index++) {
    const observations = [1, 2, 3, 4].map(() => `${pick(VERBS)} ${phrase()}`);
    observations.push(`Filed under ${codeOf(index)} since ${1990 + (index % 35)}`);
    write({ type: 'entity', name: nameOf(index), entityType: pick(TYPES), observations });
  }
  for (let index = 0; index < size; index++) {
    for (const relationType of ['knows', 'works_with']) {
      write({ type: 'relation', from: nameOf(index), to: nameOf(Math.floor(random() * size)), relationType });
    }
  }
  closeSync(file);
}

function callsFor(size) {
  const random = seeded(1);
  const anyIndex = () => Math.floor(random() * size);
  return {
    open_nodes: () => ({ names: [nameOf(anyIndex())] }),
    search_nodes: () => ({ query: `${codeOf(anyIndex())} since` }),
    add_observations: () => ({
      observations: [{ entityName: nameOf(anyIndex()), contents: [`Noted ${word(anyIndex())} ${random()}`] }],
    }),
    recall: () => ({
      query: `What did ${nameOf(anyIndex())} write about ${word(2000 + (anyIndex() % 9000))}?`,
    }),
  };
}

/** A call made while a long import is under way is told to come back. */
async function waitForImport(server) {
  for (;;) {
    try {
      return await server.call('open_nodes', { names: [nameOf(0)] });
    } catch (error) {
      if (!error.message.includes('still being imported')) throw error;
    }
  }
}

const rows = [];
for (const size of SIZES) {
  const [ourFile, theirFile] = [join(scratch(), 'memory.jsonl'), join(scratch(), 'memory.jsonl')];
  writeGraph(ourFile, size);
  copyFileSync(ourFile, theirFile);
  const row = (Measure, our, their) =>
    rows.push({ Entities: size, Measure, Ours: our, Official: their, Ratio: their && their / our });

  const start = performance.now();
  const server = await startServer(ours('memory'), [], { MEMORY_FILE_PATH: ourFile });
  await waitForImport(server);
  row('import, s', (performance.now() - start) / 1000);
  const peer =
    size <= LARGEST_COMPARED
      ? await startServer(official('memory'), [], { MEMORY_FILE_PATH: theirFile })
      : undefined;

  for (const [tool, makeArguments] of Object.entries(callsFor(size))) {
    // Not interleaved: a pause of a second between our writes would time the rewrite of the file instead.
    const time = async (contender, rounds) =>
      (await interleave({ call: () => contender.call(tool, makeArguments()) }, { rounds })).call;
    const theirs = peer && tool !== 'recall' ? await time(peer, 5) : undefined;
    row(`${tool}, ms`, await time(server, tool === 'recall' ? 21 : 201), theirs);
  }
  // The peak has to include a rewrite of the file.
  const written = statSync(ourFile).mtimeMs;
  await server.call('add_observations', { observations: [{ entityName: nameOf(0), contents: ['Last'] }] });
  while (statSync(ourFile).mtimeMs === written) await new Promise((resolve) => setTimeout(resolve, 100));
  row('peak memory, MB', server.peakMegabytes(), peer?.peakMegabytes());
  row('database, MB', statSync(`${ourFile}.db`).size / 2 ** 20);
  await Promise.all([server.stop(), peer?.stop()]);
}

printTable('Memory: median time of a call, with 5 observations and 2 relations for each entity', rows);

const quality = [];
for (const [Layout, entityOf] of Object.entries(LAYOUTS)) {
  const row = { Layout };
  for (const limit of [1, 5, 10]) {
    const server = await startServer(ours('memory'), ['--database', join(scratch(), 'memory.db')]);
    row[`recall@${limit}`] = await evaluate(server.call, entityOf, limit);
    await server.stop();
  }
  quality.push(row);
}
printTable('Memory: recall on a model-labelled conversation of 107 turns and 40 questions', quality);
