import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import { exported, importing, newSqlite } from '../../helpers/archive.ts';
import { entity, range, relation, run, SAMPLE, start, toJsonl } from '../../helpers.ts';
import { describePostgres, on } from '../postgres/suite.ts';

describePostgres('moving a graph between the stores', (cluster) => {
  test('loses nothing on the way there and back', async () => {
    const [first, postgres, last] = [newSqlite(), on(cluster.createDatabase()), newSqlite()];
    const file = join(temporaryDirectory(), 'odd.jsonl');
    const many = range(450).map((n) => entity(`e${n}`, [`fact ${n}`]));
    const odd = { ...entity('a\0\x01b', ['\u2028', '\r\n']), colour: 'red' };
    const records = toJsonl({ ...SAMPLE, entities: [...SAMPLE.entities, odd, ...many] });
    writeFileSync(
      file,
      Buffer.concat([Buffer.from(`${records}\n{"type":"note"}\n`), Buffer.from([0xff, 0, 0x7b])]),
    );
    run(['import', file], first);
    const before = await start(first);
    await before.ask('replace_observation', { entityName: 'e1', oldText: 'fact 1', newText: 'fact one' });
    await before.ask('create_relations', { relations: [relation('e449', 'knows', 'nobody')] });
    const { changeId } = await before.ask('delete_entities', {
      entityNames: many.slice(200).map(({ name }) => name),
    });
    await before.ask('rename_entity', { name: 'Maya_Okafor', newName: 'Maya' });

    const whole = exported(first, '--with-history');
    for (const flags of [['--subject', 'ann'], []]) {
      expect(importing(whole, postgres, ...flags).status).toBe(0);
      expect(exported(postgres, '--with-history', ...flags)).toBe(whole);
    }
    importing(exported(postgres, '--with-history'), last);
    expect(exported(last, '--with-history')).toBe(whole);
    expect(exported(postgres)).toBe(exported(first));

    const after = await start(postgres);
    for (const [tool, args] of [
      ['list_changes', {}],
      ['open_nodes', { names: ['Maya', 'e1'], timestamps: true }],
      ['recall', { query: 'Does Maya have any allergies?' }],
      ['create_entities', { entities: [entity('Ann')] }],
      ['restore', { changeId }],
      ['read_graph', {}],
    ]) {
      expect(await after.ask(tool, args), tool).toEqual(await before.ask(tool, args));
    }
  });
});
