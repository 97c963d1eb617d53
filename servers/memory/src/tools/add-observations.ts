import { ADDS, defineTool, UserError } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { addObservations as add } from '../domain/edits/create.ts';
import { edit } from '../domain/edits/editor.ts';
import { listContent, writeReceipt } from './replies.ts';
import { newObservation, notice, text } from './shared.ts';

export type Added = { entityName: string; addedObservations: string[] };

type Advise<Needs> = (
  added: Added[],
  dependencies: Needs,
  offers: (tool: string) => boolean,
) => Promise<string[]>;

/** `advise` gives more to say about what was stored. */
export const addObservationsWith = <Needs extends Dependencies>(advise?: Advise<Needs>) =>
  defineTool(
    'add_observations',
    {
      title: 'Add observations',
      description:
        'Add facts to existing entities. Returns the new ones. If an entity is missing, nothing is saved.',
      inputSchema: z.object({
        observations: z.array(
          z.object({
            entityName: text,
            contents: z.array(newObservation),
            replaces: z.array(text).optional().describe('Exact facts that these outdate.'),
          }),
        ),
      }),
      outputSchema: z.object({
        results: z.array(z.object({ entityName: text, addedObservations: z.array(text) })),
        notice,
      }),
      annotations: ADDS,
    },
    async ({ observations }, dependencies: Needs, { signal, budget, offers }) => {
      const isReplacing = observations.some(({ replaces }) => replaces?.length);
      if (isReplacing && !offers('delete_observations') && !offers('replace_observation'))
        throw new UserError(
          'Nothing was saved, because this server may not remove facts. Leave out replaces.',
        );
      const { results, twins, changeId } = await edit(
        dependencies.store,
        isReplacing ? 'replace_observation' : 'add_observations',
        (editor) => add(editor, observations),
        signal,
      );
      // The facts are stored, so a failure here must not read as if they were not.
      const advice = (await advise?.(results, dependencies, offers).catch(() => [])) ?? [];
      const replaced =
        isReplacing && changeId !== undefined && `What they replace is past now (changeId ${changeId}).`;
      return writeReceipt(results, budget, [replaced, ...advice, ...twins], (shown, notice) => ({
        content: listContent(shown, notice),
        structuredContent: { results: shown, notice },
      }));
    },
  );

export const addObservations = addObservationsWith();
