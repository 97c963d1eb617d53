import { asPage, type Budget, createBudget, defineResource, prettyJson, sha256 } from '@plumbline-mcp/kit';
import type { Dependencies } from '../../dependencies.ts';
import { collect } from '../../domain/collect.ts';
import { requireEntity } from '../../domain/finding/near.ts';
import { nodesPage, searchPage } from '../../domain/pages/views.ts';
import type { Reader, Store } from '../../domain/store.ts';
import { entityNames, entityTypes } from './completers.ts';

const mimeType = 'application/json';

/** Clients fetch the whole list, so it holds only this many entities. The template reaches all. */
const MAX_LISTED = 200;

/** How much of a resource is compared to tell whether a change touched it. Totals and dates cover the rest. */
const COMPARED = createBudget(20_000);

const entityPage = (graph: Reader, name: string, budget: Budget) =>
  nodesPage(graph, [name], { budget, timestamps: true });

export const entity = defineResource(
  'memory://entity/{name}',
  {
    name: 'entity',
    title: 'Entity',
    description: 'One entity with its facts, their dates and its relations, as open_nodes returns it.',
    mimeType,
    complete: { name: entityNames },
    async list({ after, limit }, { store }: Dependencies, { signal }) {
      const entities = await store.read((graph) => collect(graph.entities(), MAX_LISTED), signal);
      return entities
        .map(({ name }) => ({ uri: `memory://entity/${encodeURIComponent(name)}`, name, mimeType }))
        .filter(({ name, uri }) => name !== '' && uri > (after ?? ''))
        .sort((one, other) => (one.uri < other.uri ? -1 : 1))
        .slice(0, limit);
    },
    watch: ({ name }, { store }: Dependencies, changed) =>
      watchView(
        store,
        changed,
        async (graph) => (await graph.entity(name)) && entityPage(graph, name, COMPARED),
      ),
  },
  ({ name }, { store }: Dependencies, { signal, budget }) =>
    store.read(async (graph) => {
      await requireEntity(graph, name);
      return asPage({ text: prettyJson(await entityPage(graph, name, budget)) });
    }, signal),
);

export const entitiesOfType = defineResource(
  'memory://type/{entityType}',
  {
    name: 'entities-of-type',
    title: 'Entities of a type',
    description: 'The entities of one type, as search_nodes returns them for an empty query.',
    mimeType,
    complete: { entityType: entityTypes },
    watch: ({ entityType }, { store }: Dependencies, changed) =>
      watchView(store, changed, (graph) => searchPage(graph, '', entityType, { budget: createBudget(0) })),
  },
  async ({ entityType }, { store }: Dependencies, { signal, budget }) =>
    asPage({
      text: prettyJson(await store.read((graph) => searchPage(graph, '', entityType, { budget }), signal)),
    }),
);

/** Passes on only the changes after which `view` gives something else. One look runs at a time. */
async function watchView(store: Store, changed: () => void, view: (graph: Reader) => Promise<unknown>) {
  const look = async (): Promise<string> =>
    sha256()
      .update(JSON.stringify([await store.read(view)]))
      .digest('hex');
  let latest = Promise.resolve('');
  let isQueued = false;
  const stop = await store.watch(() => {
    if (isQueued) return;
    isQueued = true;
    latest = latest.then(async (before) => {
      isQueued = false;
      const now = await look().catch(() => before);
      if (now !== before) changed();
      return now;
    });
  });
  latest = look().catch(() => '');
  await latest;
  return stop;
}
