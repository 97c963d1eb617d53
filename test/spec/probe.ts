import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { definePrompt, defineResource, defineTool, READS, textBlock, userMessage } from '@plumbline-mcp/kit';
import { connectInProcess } from '@plumbline-mcp/kit/testing';
import { expect, onTestFinished } from 'vitest';
import * as z from 'zod';
import { createRuntime } from '../../shared/kit/src/calls/runtime.ts';
import { serveStdio } from '../../shared/kit/src/stdio/serve.ts';

const about = { title: 'Probe', description: 'A probe.' };

/** A tool without arguments, whose result is the text that `run` returns. */
const tool = (name, run) =>
  defineTool(
    name,
    { ...about, inputSchema: z.object({}), annotations: READS },
    async (_args, probe, ctx) => ({
      content: [textBlock(String(await run(probe, ctx)))],
    }),
  );

const definition = {
  name: 'probe',
  title: 'Probe',
  version: '1.0.0',
  instructions: '',
  tools: [
    tool('quick', () => 'done'),
    tool('chatty', async (_probe, ctx) => {
      for (const step of [1, 1, 2]) ctx.progress(step);
      ctx.log('info', 'low');
      ctx.log('error', 'high');
      void sleep(10).then(() => {
        ctx.progress(3);
        ctx.log('error', 'after the end');
      });
      return 'done';
    }),
    tool('held', (probe, ctx) => new Promise((release) => probe.held.push({ ctx, release }))),
    tool('ask', (_probe, ctx) => ctx.confirm('Sure?')),
  ],
  resources: [
    defineResource(
      'note://{name}',
      { ...about, name: 'note', watch: ({ uri }, { watches }, changed) => watch(watches, uri, changed) },
      () => ({ text: 'A note.' }),
    ),
  ],
  prompts: [
    definePrompt('greet', { ...about, argsSchema: z.object({ name: z.string() }) }, ({ name }) => ({
      messages: [userMessage(name)],
    })),
  ],
};

function watch(watches, uri, changed) {
  watches.set(uri, changed);
  return () => void watches.delete(uri);
}

/**
 * Serves the kit alone on HTTP, and lets the test play the server's side:
 * `held` has each open call of that tool, and `watches` the function that announces a change of each watched URI.
 */
export async function startProbe(...args) {
  const probe = { held: [], watches: new Map() };
  const { url } = await connectInProcess(definition, () => probe, { era: 'modern', transport: 'http', args });
  return { ...probe, url };
}

/** The same on stdio. `ask` sends a request and waits for its response. */
export function startProbeOnStdio() {
  const probe = { held: [], watches: new Map() };
  const settings = { readOnly: false, maxResultChars: 60_000, pageSize: 100 };
  const [input, output] = [new PassThrough(), new PassThrough()];
  const service = createRuntime(
    definition,
    () => probe,
    settings,
    () => {},
  );
  const { close } = serveStdio({ ...service, extension: {} }, input, output);
  onTestFinished(close);
  const received = [];
  createInterface({ input: output }).on('line', (line) => received.push(JSON.parse(line)));
  const write = (message) => input.write(`${JSON.stringify(message)}\n`);
  async function ask(request) {
    const response = () => received.find(({ id, method }) => id === request.id && !method);
    write(request);
    await expect.poll(response).toBeDefined();
    return response();
  }
  return { ...probe, received, write, ask, close };
}
