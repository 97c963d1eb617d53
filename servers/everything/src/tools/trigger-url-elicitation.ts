import { UrlElicitationRequiredError } from '@modelcontextprotocol/server';
import { ADDS, defineTool, textBlock } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { rawResult } from '../protocol/forms.ts';
import { isModern } from '../protocol/peer.ts';
import { ask, linkQuestion, missingFor } from '../protocol/questions.ts';

export const triggerUrlElicitation = defineTool(
  'trigger-url-elicitation',
  {
    title: 'Ask the user to open a link',
    description:
      'Asks the user to open a URL, which the server itself never visits. Needs the elicitation.url capability.',
    inputSchema: z.object({
      url: z.url().max(8192).describe('The link.'),
      message: z
        .string()
        .default('Please open the link to complete this action.')
        .describe('Shown with the link.'),
      elicitationId: z.string().max(1000).optional().describe('Made up if it is left out.'),
      errorPath: z
        .boolean()
        .default(false)
        .describe('Before 2026-07-28: fail once with error -32042, and go on when the call is repeated.'),
    }),
    annotations: { ...ADDS, openWorldHint: true },
  },
  ({ url, message, elicitationId: givenId, errorPath }, { peer }: Dependencies, ctx) => {
    const { request } = ctx;
    const carriedId = request.mcpReq.requestState<string>();
    const elicitationId = carriedId ?? givenId ?? peer.chance.uuid();
    // Revision 2026-07-28 dropped the id, the error and the notice of completion.
    const isLegacy = !isModern(request);
    const link = linkQuestion({ url, message, ...(isLegacy && { elicitationId }) });

    const mayFail =
      errorPath && isLegacy && !carriedId && !missingFor(link.request, peer.capabilitiesIn(request));
    const key = JSON.stringify([url, givenId]);
    if (mayFail && !peer.demandedLinks.take(key)) {
      peer.demandedLinks.set(key, true);
      throw new UrlElicitationRequiredError([
        { mode: 'url', url, message, elicitationId: peer.chance.uuid() },
      ]);
    }

    return ask(
      ctx,
      { link },
      async ({ link: answer }) => {
        if (isLegacy && answer.action === 'accept') {
          await request.mcpReq.notify({
            method: 'notifications/elicitation/complete',
            params: { elicitationId },
          });
        }
        const status = {
          accept: `✅ User completed the URL elicitation flow.\nElicitation ID: ${elicitationId}\nURL: ${url}`,
          decline: `❌ User declined to open the URL (Elicitation ID: ${elicitationId}).`,
          cancel: `⚠️ User cancelled the URL elicitation (Elicitation ID: ${elicitationId}).`,
        }[answer.action];
        return { content: [textBlock(status), rawResult(answer)] };
      },
      elicitationId,
    );
  },
);
