import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { connect } from '@plumbline-mcp/kit/testing';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));

/** `SERVERS=git,time` narrows the suite to those servers. */
const chosen = process.env.SERVERS?.split(',');

/**
 * Every workspace under servers/. Its test/tour.ts exports:
 * - `tour()`: how to start it, and a successful call of each tool (the kit's `Tour` type)
 * - `notToured` (optional): tools that cannot simply succeed, which its own tests cover
 * - `unportable` (optional): fixtures whose purpose is to break the schema rules
 */
export const SERVERS = await Promise.all(
  readdirSync(join(ROOT, 'servers'))
    .filter(
      (name) => existsSync(join(ROOT, 'servers', name, 'package.json')) && (chosen?.includes(name) ?? true),
    )
    .map(async (name) => {
      const directory = join(ROOT, 'servers', name);
      const manifest = readJson(join(directory, 'package.json'));
      const officialFile = join(ROOT, 'test/contract/official', `${name}.json`);
      const { tour, notToured = [], unportable = [] } = await import(join(directory, 'test/tour.ts'));
      return {
        name,
        directory,
        manifest,
        bundle: join(directory, Object.values(manifest.bin)[0]),
        official: existsSync(officialFile) ? readJson(officialFile) : undefined,
        tour,
        notToured,
        unportable,
      };
    }),
);

export async function start(server, { args = [], ...options } = {}) {
  const tour = await server.tour();
  const session = await connect(server.bundle, {
    ...options,
    env: { ...tour.env, ...options.env },
    args: [...(tour.args ?? []), ...args],
  });
  return Object.assign(session, { calls: tour.calls });
}

const LISTS = {
  tools: ['tools/list', 'tools'],
  prompts: ['prompts/list', 'prompts'],
  resources: ['resources/list', 'resources'],
  resourceTemplates: ['resources/templates/list', 'resources'],
};

/** The pages of one list, as they come over the wire. None if the server lacks the capability. */
export async function pagesOf(client, list) {
  const [method, capability] = LISTS[list];
  const pages = [];
  if (!client.getServerCapabilities()[capability]) return pages;
  let cursor;
  do {
    const page = await client.request({ method, params: { cursor } });
    pages.push(page[list]);
    cursor = page.nextCursor;
  } while (cursor);
  return pages;
}

export async function catalogueOf(client) {
  const lists = Object.keys(LISTS).map(async (list) => [list, (await pagesOf(client, list)).flat()]);
  return Object.fromEntries(await Promise.all(lists));
}
