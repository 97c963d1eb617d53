import { join } from 'node:path';
import { withFeatures } from '@plumbline-mcp/kit';
import { connectInProcess, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { features } from '../../../src/features/index.ts';
import { openPostgres } from '../../../src/features/postgres/open.ts';
import { graphChooser } from '../../../src/graphs.ts';
import { memoryServer } from '../../../src/server.ts';
import { openDatabase, withSubjects } from '../../../src/setup.ts';
import { entity, relation, SAMPLE, withShorthands } from '../../helpers.ts';
import { describePostgres } from '../postgres/suite.ts';

function testSubjects(open) {
  async function clientsOf(subjects, isShared = false) {
    const graphs = await open();
    onTestFinished(graphs.close);
    const choose = graphChooser(graphs, { isShared });
    const connect = (subject) =>
      connectInProcess(withFeatures(memoryServer, features), (caller) => choose({ ...caller, subject }));
    return (await Promise.all(subjects.map(connect))).map(withShorthands);
  }

  test("a subject sees nothing of another's graph, history or changes", async () => {
    const [ann, bo, nobody] = await clientsOf(['ann', 'Ann', undefined]);
    for (const memory of [ann, bo]) await memory.subscribe('memory://knowledge-graph');
    await ann.create(...SAMPLE.entities);
    await ann.ask('create_relations', { relations: SAMPLE.relations });
    const { changeId } = await ann.ask('delete_entities', { entityNames: ['Harbour Works'] });
    await expect.poll(() => ann.updates.length).toBeGreaterThan(0);
    expect(await nobody.names()).toEqual([]);
    expect(await bo.names()).toEqual([]);
    expect(bo.updates).toEqual([]);

    const own = {
      entities: [entity('Maya_Okafor', ['Plays cello'])],
      relations: [relation('Maya_Okafor', 'knows', 'José Núñez')],
    };
    expect((await bo.create(...own.entities)).entities).toEqual(own.entities);
    expect((await bo.ask('create_relations', { relations: own.relations })).relations).toEqual(own.relations);
    expect(await bo.ask('open_nodes', { names: ['Maya_Okafor'] })).toEqual(own);
    for (const query of ['peanuts', 'peanut allergy', 'José']) {
      expect(await bo.names('search_nodes', { query })).toEqual([]);
      expect((await bo.call('recall', { query })).text).not.toMatch(/Allergic|café/);
    }
    expect((await bo.ask('list_changes')).changes.map((change) => change.changeId)).toEqual([2, 1]);
    await expect(bo.ask('restore', { changeId })).rejects.toThrow('nothing to put back');
    await bo.ask('delete_entities', { entityNames: ['Maya_Okafor'] });
    await ann.ask('restore', { changeId });
    expect(await ann.ask('read_graph')).toEqual(SAMPLE);
  });

  test('any text can be a subject', async () => {
    const subjects = ['../ann', 'auth0|1', 'shared', '', 'a\0b', 'é'.repeat(5000), undefined];
    const clients = await clientsOf(subjects);
    await Promise.all(clients.map((memory, n) => memory.create(entity(`e${n}`))));
    expect(await Promise.all(clients.map((memory) => memory.names()))).toEqual(
      subjects.map((_, n) => [`e${n}`]),
    );
  });

  test('all subjects use the one graph if it is shared', async () => {
    const [ann, bo, nobody] = await clientsOf(['ann', 'bo', undefined], true);
    await ann.create(entity('Ann'));
    expect([await bo.names(), await nobody.names()]).toEqual([['Ann'], ['Ann']]);
  });
}

describe('subjects on SQLite', () =>
  testSubjects(() => withSubjects(openDatabase(join(temporaryDirectory(), 'memory.db')))));

describePostgres('subjects on PostgreSQL', (cluster) =>
  testSubjects(() => openPostgres(cluster.createDatabase(), {})),
);
