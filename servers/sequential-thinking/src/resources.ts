import { type Budget, defineResource, excerpt, fitResult, UserError } from '@plumbline-mcp/kit';
import type { Dependencies } from './dependencies.ts';
import type { Chain } from './domain/chain.ts';
import { type Position, renderChain } from './domain/markdown.ts';

const mimeType = 'text/markdown';

const uriOf = ({ id }: Chain): string => `thinking://chains/${id}`;

export const chainResource = defineResource(
  'thinking://chains/{chainId}',
  {
    name: 'chain',
    title: 'Chain of thoughts',
    description:
      'One of your chains, with its branches and revisions. Subscribe to be notified of new thoughts.',
    mimeType,
    list: ({ after = '', limit }, { chains, owner }: Dependencies) =>
      chains
        .ownedBy(owner)
        .map((chain) => ({
          uri: uriOf(chain),
          name: chain.id,
          title: excerpt(chain.thoughts[0]?.thought ?? '', 60),
          mimeType,
        }))
        .filter(({ uri }) => uri > after)
        .sort((a, b) => (a.uri < b.uri ? -1 : 1))
        .slice(0, limit),
    complete: {
      chainId: (typed, { chains, owner }: Dependencies) =>
        chains.ownedBy(owner).flatMap(({ id }) => (id.startsWith(typed) ? id : [])),
    },
    watch({ chainId }, { chains, owner }: Dependencies, changed) {
      const { watchers } = chains.get(owner, chainId);
      watchers.add(changed);
      return () => watchers.delete(changed);
    },
  },
  ({ chainId }, { chains, owner }: Dependencies, { budget }) =>
    readPage(chains.get(owner, chainId), { section: 0, offset: 0 }, budget),
);

export const chainPage = defineResource(
  'thinking://chains/{chainId}/from/{place}',
  {
    name: 'chain-page',
    title: 'Chain of thoughts, continued',
    description: 'A later page of a long chain. Each page ends with the URI of the next.',
    mimeType,
  },
  ({ chainId, place }, { chains, owner }: Dependencies, { budget }) => {
    const [, section, offset] = /^(\d{1,9})\.(\d{1,9})$/.exec(place) ?? [];
    if (!section)
      throw new UserError('That is not a page of the chain. Use the URI at the end of the previous page.');
    return readPage(chains.get(owner, chainId), { section: Number(section), offset: Number(offset) }, budget);
  },
);

async function readPage(chain: Chain, start: Position, budget: Budget): Promise<{ text: string }> {
  const page = await fitResult(budget, (room) => {
    const { text, next } = renderChain(chain, start, room);
    return next
      ? `${text}\n[Partial result. To continue, read ${uriOf(chain)}/from/${next.section}.${next.offset}]`
      : text;
  });
  return { text: page };
}
