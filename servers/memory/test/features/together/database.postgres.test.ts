import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { Database } from '../../../src/features/postgres/database.ts';
import { openPostgres } from '../../../src/features/postgres/open.ts';
import { MIGRATIONS, migrate } from '../../../src/features/postgres/schema.ts';
import { entity, range, run, SAMPLE, start, startWith } from '../../helpers.ts';
import { PASSWORD, psql } from '../postgres/cluster.ts';
import { describePostgres, expectCancelling, on } from '../postgres/suite.ts';

const GRAPH = 'memory://knowledge-graph';

/** Stands between a server and PostgreSQL, and breaks the connection at the first statement that holds `text`. */
async function faultyLink(url, port) {
  const link = { text: undefined, isDelivered: false };
  const proxy = createServer((near) => {
    const far = connect(port, '127.0.0.1');
    for (const socket of [near, far]) socket.on('error', () => {});
    far.pipe(near);
    near.on('close', () => far.end());
    near.on('data', (chunk) => {
      const breaks = link.text && chunk.includes(link.text);
      if (!breaks || link.isDelivered) far.write(chunk);
      if (!breaks) return;
      link.text = undefined;
      near.destroy();
    });
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  onTestFinished(() => void proxy.close());
  return Object.assign(link, { url: url.replace(`:${port}/`, `:${proxy.address().port}/`) });
}

describePostgres('a PostgreSQL database', (cluster) => {
  function fixture(version) {
    const url = cluster.createDatabase();
    psql(url, readFileSync(new URL(`../postgres/fixtures/postgres-v${version}.sql`, import.meta.url)));
    return url;
  }

  test.each(MIGRATIONS.map((_, step) => step + 1))(
    'of version %i is served, indexes and history too',
    async (version) => {
      const memory = await start({ args: ['--database', fixture(version)] });
      expect(await memory.names('search_nodes', { query: 'peanut allergy' })).toEqual(['Maya_Okafor']);
      expect(await memory.names('search_nodes', { query: 'AFÉ ON' })).toEqual(['José Núñez']);
      await memory.ask('restore', { changeId: 3 });
      expect(await memory.ask('read_graph')).toEqual(SAMPLE);
      expect(memory.process.stderr).toContain(`postgres://127.0.0.1:${cluster.port}/`);
      expect(memory.process.stderr).not.toContain('hush');
    },
  );

  test('is migrated once by many first starts, whose writes are all kept', async () => {
    const url = cluster.createDatabase();
    const databases = await Promise.all(range(8).map(() => Database.open(url, {})));
    await Promise.all(databases.map((database) => database.close()));
    const servers = await Promise.all(range(3).map(() => start(on(url))));
    const names = range(30).map((n) => `e${n}`);
    const replies = await Promise.all(
      servers.flatMap((memory) => names.map((name) => memory.create(entity(name)))),
    );
    expect(replies.flatMap(({ entities }) => entities)).toHaveLength(30);
    expect((await servers[0].names()).sort()).toEqual(names.sort());
  });

  test('is unchanged by a migration that fails, and refused once a newer server has migrated it', async () => {
    const url = fixture(1);
    const [memory, database] = [await start(on(url)), await Database.open(url, {})];
    onTestFinished(() => database.close());
    const added = [...MIGRATIONS, 'ALTER TABLE entities ADD COLUMN colour text'];
    await expect(database.use((db) => migrate(db, 'it', [...added, 'NOT SQL']))).rejects.toThrow(
      'syntax error',
    );
    await memory.create(entity('Ann'));
    for (const _ of range(2)) await database.use((db) => migrate(db, 'it', added));
    await expect(memory.create(entity('Bo'))).rejects.toThrow('newer version');
    expect(run([], on(url))).toMatchObject({ status: 1, stderr: expect.stringContaining('newer version') });
  });

  test('may have pg_trgm already, and a collation of its own', async () => {
    const url = cluster.createDatabase("TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'tr'");
    psql(url, 'CREATE EXTENSION pg_trgm');
    const memory = await startWith({ entities: [entity('Ida', ['IRIS'], 'ITEM')] }, on(url));
    expect(await memory.names('search_nodes', { query: 'iri', entityType: 'item' })).toEqual(['Ida']);
  });

  test('that cannot be used is refused with the cause', () => {
    const foreign = cluster.createDatabase();
    psql(foreign, 'CREATE SCHEMA plumbline_memory CREATE TABLE other ()');
    for (const [url, cause] of [
      [foreign, 'not a memory database'],
      [foreign.replace('hush', 'hush-not'), 'Check the user and the password'],
      [cluster.urlOf('missing'), 'Create the database'],
      [cluster.urlOf('postgres'), 'owner of the database'],
      [cluster.createDatabase("TEMPLATE template0 ENCODING 'LATIN1'"), 'encoding LATIN1'],
    ]) {
      const { status, stderr } = run([], on(url));
      expect([status, stderr, stderr.includes('hush')]).toEqual([1, expect.stringContaining(cause), false]);
    }
    const withFile = { env: { MEMORY_DATABASE_URL: foreign, MEMORY_FILE_PATH: 'memory.jsonl' } };
    expect(run([], withFile)).toMatchObject({ status: 2, stderr: expect.stringContaining('import FILE') });
  });

  test.each([
    ['INSERT INTO changes', true, 'Nothing was changed', []],
    ['COMMIT\0', false, 'either whole or not at all', []],
    ['COMMIT\0', true, 'either whole or not at all', ['Ann', 'Bo']],
  ])(
    'whose connection breaks at %j (delivered: %s) tells the truth',
    async (text, isDelivered, message, kept) => {
      const link = await faultyLink(cluster.createDatabase(), cluster.port);
      const memory = await start(on(link.url));
      Object.assign(link, { text, isDelivered });
      await expect(memory.create(entity('Ann'), entity('Bo'))).rejects.toThrow(message);
      await memory.create(entity('Cy'));
      expect(await memory.names()).toEqual([...kept, 'Cy']);
    },
  );

  test('does not acknowledge a write of which one statement failed', async () => {
    const url = cluster.createDatabase();
    const memory = await start(on(url));
    psql(url, "ALTER TABLE plumbline_memory.observations ADD CHECK (text <> 'private words')");
    expect(
      (await memory.call('create_entities', { entities: [entity('Ann', ['private words'])] })).isError,
    ).toBe(true);
    expect(await memory.names()).toEqual([]);
    expect(memory.process.stderr).not.toContain('private words');
  });

  test('stops the query of a call that is cancelled while it waits for the lock', () =>
    expectCancelling(cluster.createDatabase()));

  test('may be prepared for a user who can create neither schemas nor extensions, or nothing at all', async () => {
    const url = cluster.createDatabase();
    const as = (user) => url.replace('//memory:', `//${user}:`);
    const refusal = (user) => run([], on(as(user))).stderr;
    psql(
      as('admin'),
      ['maker', 'writer'].map((user) => `CREATE ROLE ${user} LOGIN PASSWORD '${PASSWORD}';`).join(''),
    );
    expect(refusal('maker')).toContain('CREATE SCHEMA plumbline_memory AUTHORIZATION');
    psql(url, 'CREATE SCHEMA plumbline_memory; GRANT CREATE ON SCHEMA public TO maker');
    expect(refusal('maker')).toContain('permission denied for schema plumbline_memory');
    psql(as('admin'), 'ALTER SCHEMA plumbline_memory OWNER TO maker');
    expect(refusal('maker')).toContain('CREATE EXTENSION pg_trgm');
    psql(url, 'CREATE SCHEMA extensions; CREATE EXTENSION pg_trgm WITH SCHEMA extensions');
    expect(refusal('maker')).toContain('Grant the user USAGE');
    psql(url, 'GRANT USAGE ON SCHEMA extensions TO maker');
    await startWith(SAMPLE, on(as('maker')));

    psql(
      as('maker'),
      `GRANT USAGE ON SCHEMA plumbline_memory TO writer;
      GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA plumbline_memory TO writer`,
    );
    const memory = await start(on(as('writer')));
    await memory.create(entity('Ann', ['Sells cafetières']));
    expect(await memory.names('search_nodes', { query: 'caf' })).toHaveLength(2);
  });

  test('that restarts fails calls clearly meanwhile, and then serves calls and subscriptions again', async () => {
    const url = cluster.createDatabase();
    const [writer, listener, graphs] = [
      await start(on(url)),
      await start(on(url)),
      await openPostgres(url, {}),
    ];
    onTestFinished(graphs.close);
    await listener.subscribe('memory://entity/Ann');
    expect(await graphs.isReady()).toBe(true);
    await cluster.stop();
    try {
      await expect(writer.create(entity('Ann'))).rejects.toThrow(/is unavailable.*Nothing was changed/);
      await expect(writer.subscribe(GRAPH)).rejects.toThrow('is unavailable');
      expect(await graphs.isReady()).toBe(false);
      // So that the write falls in the gap, where its notification is lost.
      listener.process.child.kill('SIGSTOP');
    } finally {
      await cluster.start();
    }
    await writer.create(entity('Ann')).finally(() => listener.process.child.kill('SIGCONT'));
    await expect.poll(() => listener.updates).toHaveLength(1);
    await writer.observe('Ann', 'Likes tea');
    await expect.poll(() => listener.updates).toHaveLength(2);
    expect(await graphs.isReady()).toBe(true);
  });
});
