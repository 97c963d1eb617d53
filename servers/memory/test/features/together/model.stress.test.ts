import fc from 'fast-check';
import { expect, test } from 'vitest';
import { byText, call, fact, name, officialCalls } from '../../helpers/model.ts';
import { isOnPostgres, start, storeWith, toJsonl } from '../../helpers.ts';

const same = (a, b) => a.from === b.from && a.to === b.to && a.relationType === b.relationType;
const distinct = (relations) => relations.filter((a, at) => relations.findIndex((b) => same(a, b)) === at);
const unite = (...lists) => [...new Set(lists.flat())];

/** The graph after a call, in the plainest way. Throws where the server has to refuse. */
function apply(before, tool, args) {
  const graph = structuredClone(before);
  const find = (wanted) => graph.entities.find((entity) => entity.name === wanted);
  const need = (wanted) => find(wanted) ?? expect.unreachable();
  const moveEnds = (from, to) =>
    graph.relations.map((r) => ({
      ...r,
      from: r.from === from ? to : r.from,
      to: r.to === from ? to : r.to,
    }));
  const remove = (names) => {
    graph.entities = graph.entities.filter((entity) => !names.includes(entity.name));
    graph.relations = graph.relations.filter(({ from, to }) => !names.includes(from) && !names.includes(to));
  };
  if (tool === 'create_entities') {
    for (const each of args.entities)
      if (!find(each.name)) graph.entities.push({ ...each, observations: unite(each.observations) });
  } else if (tool === 'create_relations') {
    graph.relations = distinct([...graph.relations, ...args.relations]);
  } else if (tool === 'add_observations') {
    for (const { entityName, contents } of args.observations)
      need(entityName).observations = unite(need(entityName).observations, contents);
  } else if (tool === 'delete_entities') {
    remove(args.entityNames);
  } else if (tool === 'delete_observations') {
    for (const { entityName, observations } of args.deletions) {
      const entity = find(entityName);
      if (entity) entity.observations = entity.observations.filter((text) => !observations.includes(text));
    }
  } else if (tool === 'delete_relations') {
    graph.relations = graph.relations.filter((a) => !args.relations.some((b) => same(a, b)));
  } else if (tool === 'rename_entity') {
    if (args.newName !== args.name && find(args.newName)) expect.unreachable();
    need(args.name).name = args.newName;
    graph.relations = distinct(moveEnds(args.name, args.newName));
  } else if (tool === 'merge_entities') {
    const [[source], into] = [args.names, args.into];
    if (source === into) expect.unreachable();
    need(into).observations = unite(need(into).observations, need(source).observations);
    const moved = moveEnds(source, into).filter(
      (r, at) => r.from !== r.to || graph.relations[at].from === graph.relations[at].to,
    );
    remove([source]);
    graph.relations = distinct(moved);
  } else if (tool === 'replace_observation') {
    const entity = need(args.entityName);
    const at = entity.observations.indexOf(args.oldText);
    if (at < 0 || args.newText === '') expect.unreachable();
    if (!entity.observations.includes(args.newText)) entity.observations[at] = args.newText;
    else if (args.newText !== args.oldText) entity.observations.splice(at, 1);
  }
  return graph;
}

test('random calls leave the graph, its totals, its indexes and its file as a simple model says', async () => {
  const home = storeWith();
  const memory = await start(home.options);
  const calls = fc.oneof(
    ...officialCalls((item) => fc.array(item, { maxLength: 3 })).slice(0, 6),
    call('rename_entity', { name, newName: name }),
    call('merge_entities', { names: fc.tuple(name), into: name }),
    call('replace_observation', { entityName: name, oldText: fact, newText: fact }),
  );
  let [model, actual] = [{ entities: [], relations: [] }, undefined];
  for (const [step, [tool, args]] of fc.sample(calls, { seed: 4, numRuns: 400 }).entries()) {
    const where = `step ${step}: ${tool} ${JSON.stringify(args)}`;
    const reply = await memory.call(tool, args);
    const before = model;
    let isRefused = false;
    try {
      model = apply(before, tool, args);
    } catch {
      isRefused = true;
    }
    expect(reply.isError ?? false, where).toBe(isRefused);
    const changeId = reply.structuredContent?.changeId;
    if (tool.startsWith('delete') && changeId && step % 2) {
      await memory.ask('restore', { changeId });
      model = before;
    }
    actual = await memory.ask('read_graph', { limit: 1000 });
    expect(actual.entities, where).toEqual(model.entities);
    expect(byText(actual.relations), where).toEqual(byText(model.relations));
    expect([actual.totalEntities, actual.totalObservations, actual.totalRelations], where).toEqual([
      model.entities.length,
      model.entities.flatMap(({ observations }) => observations).length,
      model.relations.length,
    ]);
    const withTea = model.entities.filter(({ observations }) => /likes tea/i.test(observations.join()));
    for (const query of ['kes tea', 'liking']) {
      expect(byText((await memory.ask('search_nodes', { query })).entities), where).toEqual(byText(withTea));
    }
  }
  await memory.close();
  if (!isOnPostgres()) expect(home.text()).toBe(toJsonl(actual));
});
