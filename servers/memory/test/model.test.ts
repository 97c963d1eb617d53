import { createRequire } from 'node:module';
import { connect } from '@plumbline-mcp/kit/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isOnPostgres, place, start, storeWith, toJsonl } from './helpers.ts';

const OFFICIAL = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-memory/dist/index.js');

const name = fc.constantFrom('Ann', 'ann', 'Bo', 'José', '王', 'a"b', 'Cy Young');
const fact = fc.constantFrom('likes tea', 'Likes Tea', 'ran 5 km', 'café', '住在北京', '', 'x\ny');
const relation = fc.record({ from: name, to: name, relationType: fc.constantFrom('knows', 'owes') });
const call = (tool, args) => fc.record(args).map((values) => [tool, JSON.parse(JSON.stringify(values))]);

/** `list` decides whether one call may repeat an item, which the official server then stores twice. */
function officialCalls(list) {
  const entity = fc.record({ name, entityType: fc.constantFrom('person', 'Team'), observations: list(fact) });
  return [
    call('create_entities', { entities: list(entity, (each) => each.name) }),
    call('create_relations', { relations: list(relation, JSON.stringify) }),
    call('add_observations', { observations: list(fc.record({ entityName: name, contents: list(fact) })) }),
    call('delete_entities', { entityNames: fc.array(name, { maxLength: 1 }) }),
    call('delete_observations', {
      deletions: list(fc.record({ entityName: name, observations: list(fact) })),
    }),
    call('delete_relations', { relations: list(relation) }),
    call('open_nodes', { names: list(name) }),
    call('search_nodes', { query: fc.constantFrom('', 'a', 'TEA', 'n', '北京', 'é', 'o y', 'a"b', '5 km') }),
    call('read_graph', {}),
  ];
}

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

const byText = (items) => items.toSorted((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1));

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

test('the official server gives the same results and writes the same file, apart from our corrections', async () => {
  const [ourHome, theirHome] = [storeWith(), place()];
  const [ours, theirs] = [await start(ourHome.options), await connect(OFFICIAL, theirHome.options)];
  const calls = fc.oneof(
    ...officialCalls((item, selector) => fc.uniqueArray(item, { maxLength: 3, selector })),
  );
  for (const [tool, args] of fc.sample(calls, { seed: 5, numRuns: 400 })) {
    const where = `${tool} ${JSON.stringify(args)}`;
    const [our, their] = await Promise.all([ours.call(tool, args), theirs.call(tool, args)]);
    expect(our.isError, where).toBe(their.isError);
    const { notice, ...result } = our.structuredContent ?? {};
    if (their.isError) {
      // Corrected: the message goes on to say what to try.
      expect(our.text, where).toContain(their.text);
    } else if (tool.startsWith('delete')) {
      // Corrected: a miss is reported.
      expect(result.success).toBe(true);
      if (!/Nothing was|not found|has no|There is no/.test(our.text))
        expect(our.text, where).toBe(their.text);
    } else if (tool === 'search_nodes') {
      // Corrected: best first, and matches by words where there were none.
      const isByWords = notice?.includes('by words');
      expect(byText(isByWords ? [] : result.entities), where).toEqual(
        byText(their.structuredContent.entities),
      );
      expect(isByWords ? [] : result.relations, where).toEqual(their.structuredContent.relations);
    } else {
      expect(result, where).toEqual(their.structuredContent);
      // Corrected: open_nodes names what it did not find.
      if (!(tool === 'open_nodes' && notice)) expect(our.text, where).toBe(their.text);
    }
  }
  await ours.close();
  if (!isOnPostgres()) expect(ourHome.text()).toBe(theirHome.text());
});
