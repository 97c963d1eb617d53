import assert from 'node:assert/strict';
import { appendFileSync, copyFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  CHANGES,
  evaluate,
  FACT_LISTS,
  followChanges,
  LAYOUTS,
  shareAnswered,
} from '../../servers/memory/test/features/recall/evaluation.ts';
import { interleave, median, official, ours, printTable, SCALES, scratch, startServer } from './harness.ts';

const USUAL_SIZE = 100_000;
/** A tenth too, to show that a call costs about the same at any size. */
const SIZES = [...new Set([0.1, ...SCALES])].map((scale) => scale * USUAL_SIZE);

/** Our calls are too short to time singly, so we make this many for each of the official server's. */
const CALLS_IN_A_ROUND = 41;

/** As many calls of one tool as a chat may make. */
const FIRST_CALLS = 9;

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
  const lines = [];
  const flush = () => appendFileSync(path, lines.splice(0).join(''));
  const write = (record) => lines.push(`${JSON.stringify(record)}\n`) === 10_000 && flush();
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
  flush();
}

function argumentsFor(size, seed = 1) {
  const random = seeded(seed);
  const anyIndex = () => Math.floor(random() * size);
  return {
    open_nodes: () => ({ names: [nameOf(anyIndex())] }),
    search_nodes: () => ({ query: `${codeOf(anyIndex())} since` }),
    add_observations: () => ({
      observations: [{ entityName: nameOf(anyIndex()), contents: [`Noted ${word(anyIndex())} ${random()}`] }],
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

/** Gives each side's median. Each round starts with the same call on both, whose results must agree. */
async function compare(tool, makeArguments, { server, peer, rounds }) {
  const calls = Array.from({ length: rounds }, () => Array.from({ length: CALLS_IN_A_ROUND }, makeArguments));
  const results = { our: [], their: [] };
  const side = (name, contender, amount) => async (round) => {
    const times = [];
    for (const args of calls[round].slice(0, amount)) {
      const start = performance.now();
      const { structuredContent } = await contender.call(tool, args);
      times.push(performance.now() - start);
      results[name][round] ??= structuredContent;
    }
    return median(times);
  };
  const our = side('our', server, CALLS_IN_A_ROUND);
  const their = side('their', peer, 1);
  const time = (contenders) => interleave(contenders, { rounds, warmUps: 0 });
  // A pause between our writes would start the rewrite of the file, which would slow both sides.
  const medians =
    tool === 'add_observations'
      ? { ...(await time({ their })), ...(await time({ our })) }
      : await time({ their, our });
  assert.deepEqual(results.our, results.their, `${tool} gave other results than the official server`);
  return medians;
}

/** Times the first calls of a new process on a graph that is already imported. Gives the medians of five starts. */
async function firstCalls(start, tool, makeArguments) {
  const starts = [];
  for (let count = 0; count < 5; count++) {
    const server = await start();
    await server.request('tools/list');
    const times = [];
    for (const args of Array.from({ length: FIRST_CALLS }, makeArguments)) {
      const calledAt = performance.now();
      await server.call(tool, args);
      times.push(performance.now() - calledAt);
    }
    starts.push(times);
    await server.stop();
  }
  return { first: median(starts.map(([first]) => first)), early: median(starts.map(median)) };
}

const rows = [];
for (const size of process.env.EMBEDDINGS ? [] : SIZES) {
  const folder = scratch();
  const [ourFile, theirFile] = [join(folder, 'ours.jsonl'), join(folder, 'theirs.jsonl')];
  writeGraph(ourFile, size);
  copyFileSync(ourFile, theirFile);
  const row = (Measure, our, their) =>
    rows.push({ Entities: size, Measure, Ours: our, Official: their, Ratio: their && their / our });

  const start = performance.now();
  const startOurs = (env) => startServer(ours('memory'), ['--database', `${ourFile}.db`], env);
  const server = await startOurs({ MEMORY_FILE_PATH: ourFile });
  await waitForImport(server);
  row('import, s', (performance.now() - start) / 1000);
  const imported = statSync(ourFile).mtimeMs;

  const peer = await startServer(official('memory'), [], { MEMORY_FILE_PATH: theirFile });
  // At a million, one call takes the official server ten seconds or more.
  const rounds = size > USUAL_SIZE ? 3 : 5;
  const theirTimes = {};
  for (const [tool, makeArguments] of Object.entries(argumentsFor(size))) {
    const { our, their } = await compare(tool, makeArguments, { server, peer, rounds });
    row(`${tool}, ms`, our, their);
    theirTimes[tool] = their;
  }
  // The peak has to include a rewrite of the file.
  while (statSync(ourFile).mtimeMs === imported) await sleep(100);
  row('peak memory, MB', server.peakMegabytes(), peer.peakMegabytes());

  // The official server has no recall, so it comes after all that is compared.
  const random = seeded(2);
  const question = () =>
    `What did ${nameOf(Math.floor(random() * size))} write about ${word(2000 + Math.floor(random() * 9000))}?`;
  const recall = () => server.call('recall', { query: question() });
  row('recall, ms', (await interleave({ recall }, { rounds: 21 })).recall);
  row('peak memory with recall, MB', server.peakMegabytes());
  row('database, MB', statSync(`${ourFile}.db`).size / 2 ** 20);
  await Promise.all([server.stop(), peer.stop()]);

  // The official server reads its whole file in every call, so its median stands for its first calls too.
  // Ours runs on its database alone here, or each exit would rewrite the file.
  const { open_nodes, add_observations } = argumentsFor(size, 2);
  for (const [tool, makeArguments] of Object.entries({ open_nodes, add_observations })) {
    const { first, early } = await firstCalls(startOurs, tool, makeArguments);
    row(`${tool}, the first call after a start, ms`, first, theirTimes[tool]);
    row(`${tool}, median of the first ${FIRST_CALLS}, ms`, early, theirTimes[tool]);
  }
  rmSync(folder, { recursive: true });
}
if (rows.length > 0)
  printTable(
    'Memory: medians with 5 observations and 2 relations for each entity. The ratio is official to ours',
    rows,
  );

// EMBEDDINGS=local measures recall by meaning instead. It downloads the model, once, into the data directory.
const { EMBEDDINGS } = process.env;

/** A server on a new database, whose `call` waits until every fact is embedded. */
async function startForRecall(env = {}) {
  const args = ['--database', join(scratch(), 'memory.db'), '--embeddings', EMBEDDINGS ?? 'off'];
  const server = await startServer(ours('memory'), args, { ...(EMBEDDINGS && process.env), ...env });
  async function call(tool, input) {
    for (; ; await sleep(1000)) {
      const result = await server.call(tool, input);
      const { notice = '' } = result.structuredContent;
      assert.doesNotMatch(notice, /could not|endpoint/);
      if (!notice.includes('words only')) return result;
    }
  }
  return { ...server, call };
}

const quality = [];
async function measure(name, shareAt) {
  const row = { Set: name };
  for (const limit of [1, 5, 10]) {
    const server = await startForRecall();
    row[`In the first ${limit}`] = await shareAt(server.call, limit);
    await server.stop();
  }
  quality.push(row);
}
for (const [layout, entityOf] of Object.entries(LAYOUTS)) {
  await measure(`Conversation, ${layout}`, (call, limit) => evaluate(call, entityOf, limit));
}
for (const [language, list] of Object.entries(FACT_LISTS)) {
  await measure(`Facts in ${language}`, async (call, limit) => {
    await call('create_entities', { entities: list.entities });
    return shareAnswered(call, list, limit);
  });
}
printTable('Memory: the share of answers that recall finds, on model-labelled sets', quality);

const changing = [];
for (const [part, people] of Object.entries(CHANGES)) {
  const server = await startForRecall();
  changing.push({ Part: part, ...(await followChanges(server.call, people)).shares });
  await server.stop();
}
printTable('Memory: facts that change, on a model-labelled set', changing);

// Embedding these takes about a quarter of an hour.
if (EMBEDDINGS) {
  const [file, size] = [join(scratch(), 'memory.jsonl'), USUAL_SIZE / 5];
  writeGraph(file, size);
  const start = performance.now();
  const server = await startForRecall({ MEMORY_FILE_PATH: file });
  await waitForImport(server);
  const random = seeded(3);
  const recall = () =>
    server.call('recall', { query: `What did ${nameOf(Math.floor(random() * size))} write about?` });
  await recall();
  printTable('Memory: recall with embeddings among 100,000 facts', [
    {
      'Import and embedding, s': (performance.now() - start) / 1000,
      'recall, ms': (await interleave({ recall }, { rounds: 21 })).recall,
      'Peak, MB': server.peakMegabytes(),
    },
  ]);
  await server.stop();
}
