// The template's notes server on the SDK's `McpServer` alone, for stdio. Read it beside ../templates/notes/src to see what
// the SDK does and what the kit adds: docs/kit-and-sdk.md goes through both. Start at `createServer`.
import {
  completable,
  inputRequired,
  inputResponse,
  McpServer,
  ResourceNotFoundError,
  ResourceTemplate,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';

const MAX_NOTES = 1000;
/** A fixed count, small enough for the longest notes. The kit's pager measures each result instead. */
const PAGE_SIZE = 10;

const notes: { id: number; topic: string; text: string }[] = [];

const textsOn = (topic: string): string[] =>
  notes.filter((note) => note.topic === topic).map((note) => note.text);
const topicsLike = (typed: string): string[] =>
  [...new Set(notes.map((note) => note.topic))].filter((topic) => topic.startsWith(typed)).sort();
const uriOf = (topic: string): string => `notes://topics/${encodeURIComponent(topic)}`;

/** Clients that predate structured results, and some hosts, read only the text. */
const bothForms = (structuredContent: Record<string, unknown>) => ({
  structuredContent,
  content: [{ type: 'text' as const, text: JSON.stringify(structuredContent) }],
});

/** The SDK calls this once it knows the client's era, and on HTTP for every request. So it opens nothing. */
function createServer({ era }: { era: 'legacy' | 'modern' }): McpServer {
  const server = new McpServer(
    { name: 'notes', title: 'Notes', version: '0.0.0' },
    { capabilities: { resources: { subscribe: true } }, instructions: 'Keeps short notes by topic.' },
  );

  // The SDK filters updates for a 2026 client's `subscriptions/listen`. A 2025 client's subscriptions are ours to keep.
  const subscribed = new Set<string>();
  server.server.setRequestHandler('resources/subscribe', ({ params }) => {
    subscribed.add(params.uri);
    return {};
  });
  server.server.setRequestHandler('resources/unsubscribe', ({ params }) => {
    subscribed.delete(params.uri);
    return {};
  });

  server.registerTool(
    'add_note',
    {
      title: 'Add a note',
      description: 'Adds a note to a topic, and starts the topic if it is new.',
      inputSchema: z.object({ topic: z.string().min(1).max(100), text: z.string().min(1).max(2000) }),
      outputSchema: z.object({ count: z.number() }),
      annotations: {
        readOnlyHint: false,
        destructiveHint: false,
        idempotentHint: false,
        openWorldHint: false,
      },
    },
    async ({ topic, text }) => {
      // The message of any error reaches the model, a bug's too.
      if (notes.length >= MAX_NOTES) throw new Error('The notebook is full.');
      notes.push({ id: notes.length + 1, topic, text });
      const uri = uriOf(topic);
      if (era === 'modern' || subscribed.has(uri)) await server.server.sendResourceUpdated({ uri });
      return bothForms({ count: textsOn(topic).length });
    },
  );

  server.registerTool(
    'list_notes',
    {
      title: 'List notes',
      description: 'Lists all notes, oldest first. A long list comes in pages.',
      inputSchema: z.object({ cursor: z.string().regex(/^\d+$/).optional() }),
      outputSchema: z.object({
        notes: z.array(z.object({ id: z.int(), topic: z.string(), text: z.string() })),
        nextCursor: z.string().optional(),
      }),
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    ({ cursor = '0' }) => {
      const rest = notes.filter(({ id }) => id > Number(cursor));
      const page = rest.slice(0, PAGE_SIZE);
      return bothForms({
        notes: page,
        nextCursor: rest.length > PAGE_SIZE ? String(page.at(-1)?.id) : undefined,
      });
    },
  );

  server.registerTool(
    'summarize_notes',
    {
      title: 'Summarize notes',
      description: "Has the client's model summarize the notes on a topic. The client must offer sampling.",
      inputSchema: z.object({ topic: z.string() }),
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    ({ topic }, ctx) => {
      // The first run returns the question. The handler then runs again, with the answer in its context.
      const answer = inputResponse(ctx.mcpReq.inputResponses, 'summary');
      if (answer.kind === 'sampling')
        return { content: [answer.result.content].flat().filter((block) => block.type === 'text') };
      const summary = inputRequired.createMessage({
        systemPrompt: 'Summarize these notes in one sentence.',
        messages: [{ role: 'user', content: { type: 'text', text: textsOn(topic).join('\n') } }],
        maxTokens: 200,
      });
      return inputRequired({ inputRequests: { summary } });
    },
  );

  server.registerResource(
    'topic-notes',
    new ResourceTemplate('notes://topics/{topic}', { list: undefined, complete: { topic: topicsLike } }),
    {
      title: 'Notes on a topic',
      description: 'The notes on one topic, oldest first.',
      mimeType: 'text/plain',
    },
    (uri, { topic }) => {
      const texts = textsOn(decodeURIComponent(String(topic)));
      if (texts.length === 0) throw new ResourceNotFoundError(uri.href);
      return { contents: [{ uri: uri.href, mimeType: 'text/plain', text: texts.join('\n') }] };
    },
  );

  server.registerPrompt(
    'review_notes',
    {
      title: 'Review notes',
      description: 'Looks for gaps and contradictions in the notes on a topic.',
      argsSchema: z.object({ topic: completable(z.string(), topicsLike) }),
    },
    ({ topic }) => {
      const text = `Find gaps and contradictions in these notes:\n${textsOn(topic).join('\n')}`;
      return { messages: [{ role: 'user', content: { type: 'text', text } }] };
    },
  );
  return server;
}

serveStdio(createServer);
