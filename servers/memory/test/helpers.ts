import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundleCommand, connect, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import manifest from '../package.json' with { type: 'json' };
import { Connection, loadDriver } from '../src/domain/sqlite/driver.ts';

export const BUNDLE = new URL('../dist/main.cjs', import.meta.url);

/** The folder of its data. A fork has one of its own name. */
export const FOLDER = manifest.name.startsWith('@plumbline-mcp/') ? 'plumbline-mcp' : manifest.name;

export const entity = (name, observations = [], entityType = 'person') => ({
  name,
  entityType,
  observations,
});
export const relation = (from, relationType, to) => ({ from, to, relationType });

export const SAMPLE = {
  entities: [
    entity('Maya_Okafor', ['Allergic to peanuts', 'Moved to Lisbon in 2024']),
    entity('José Núñez', ['Runs the café on Rua Augusta']),
    entity('Harbour Works', ['Builds tide gauges'], 'organization'),
  ],
  relations: [
    relation('Maya_Okafor', 'works_at', 'Harbour Works'),
    relation('Maya_Okafor', 'knows', 'José Núñez'),
  ],
};

export const toJsonl = ({ entities = [], relations = [] }) =>
  [
    ...entities.map((each) => ({ type: 'entity', ...each })),
    ...relations.map((each) => ({ type: 'relation', ...each })),
  ]
    .map((record) => JSON.stringify(record))
    .join('\n');

export function withShorthands(session) {
  /** The structured result of a call that has to succeed. */
  const ask = async (tool, args = {}) => {
    const reply = await session.call(tool, args);
    if (reply.isError) throw new Error(reply.text);
    return reply.structuredContent;
  };
  return Object.assign(session, {
    ask,
    create: (...entities) => ask('create_entities', { entities }),
    observe: (entityName, ...contents) =>
      ask('add_observations', { observations: [{ entityName, contents }] }),
    names: async (tool = 'read_graph', args = {}) => (await ask(tool, args)).entities.map(({ name }) => name),
  });
}

/** shared.postgres.test.ts sets `createDatabase`, and runs the tests of every store again. */
export const backend = { createDatabase: undefined };
export const isOnPostgres = () => backend.createDatabase !== undefined;

export async function start(options = {}) {
  const env = options.env ?? (isOnPostgres() ? storeWith().options.env : undefined);
  return withShorthands(await connect(BUNDLE, { ...options, env }));
}

/** The options that start servers on one store of the kind being tested, which holds `content` if it is given. */
export function storeWith(content = undefined) {
  const home = place(content);
  if (!isOnPostgres()) return home;
  const options = { env: { MEMORY_DATABASE_URL: backend.createDatabase() } };
  const imported = content === undefined ? undefined : run(['import', home.file], options);
  if (imported?.status) throw new Error(imported.stderr);
  return { options };
}

export async function startWith({ entities = [], relations = [] }, options = {}) {
  const memory = await start(options);
  await memory.ask('create_entities', { entities });
  await memory.ask('create_relations', { relations });
  return memory;
}

/** A folder with a memory file, if `content` is given, and the options that start a server on it. */
export function place(content = undefined) {
  const directory = temporaryDirectory(content === undefined ? {} : { 'memory.jsonl': content });
  const file = join(directory, 'memory.jsonl');
  const HOME = temporaryDirectory();
  const key = createHash('sha256').update(file).digest('hex').slice(0, 16);
  return {
    directory,
    file,
    database: join(HOME, FOLDER, 'files', `${key}.db`),
    options: { env: { MEMORY_FILE_PATH: file, HOME, XDG_DATA_HOME: HOME } },
    text: () => readFileSync(file, 'utf8'),
    list: () => readdirSync(directory).sort(),
  };
}

/** Runs the server to its end, with no input. */
export function run(args, options = {}, bundle = BUNDLE) {
  const { command, args: all, ...rest } = bundleCommand(bundle, { ...options, args });
  return spawnSync(command, all, { ...rest, encoding: 'utf8' });
}

export function withDatabase(path, work) {
  const db = new Connection(loadDriver()(path));
  try {
    return work(db);
  } finally {
    db.close();
  }
}

/** Follows the cursors of a call, and joins the pages as the README says a client may. */
export async function readAll(memory, tool, args = {}) {
  const [entities, relations, pages] = [[], [], []];
  let [cursor, wasCut] = [undefined, false];
  do {
    const reply = await memory.call(tool, { ...args, cursor });
    if (reply.isError) throw new Error(reply.text);
    pages.push(reply);
    const page = JSON.parse(reply.text);
    for (const { name, entityType, observations, continued, lastObservationCut } of page.entities) {
      if (!continued) entities.push({ name, entityType, observations: [] });
      const joined = entities.at(-1).observations;
      if (wasCut) joined.push(joined.pop() + observations.shift());
      joined.push(...observations);
      wasCut = lastObservationCut;
    }
    relations.push(...page.relations);
    cursor = page.nextCursor;
  } while (cursor);
  return { graph: { entities, relations }, pages };
}

export const range = (length) => Array.from({ length }, (_, index) => index);
