import { setTimeout as sleep } from 'node:timers/promises';
import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import { UserError } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { beep, PNG } from '../../../domain/media.ts';
import { ask, modelQuestion, ROOTS_QUESTION } from '../../../protocol/questions.ts';
import { askAsTask } from '../../tasks/on-client.ts';
import { TASKS_EXTENSION } from '../../tasks/support.ts';
import {
  answers,
  type ClientUnderTest,
  delivers,
  failed,
  listsTools,
  passed,
  type Step,
  withCode,
} from './step.ts';
import { quoted } from './wording.ts';

/** A client that reads a notification and the result in one piece may handle them out of order. */
const BEFORE_RESULT_MS = 20;

const UPDATE_INTERVAL_MS = 100;
const MAX_UPDATES = 1200;

const undeclared =
  (feature: string) =>
  ({ client }: ClientUnderTest) =>
    !client.declared.includes(feature) && `The client did not declare ${feature}.`;

const unnamed =
  (feature: string) =>
  ({ features }: ClientUnderTest) =>
    !features.has(feature) && `The client did not give next-check-step the feature "${feature}".`;

const unless2025 = ({ client }: ClientUnderTest) => client.revision !== '2025-11-25' && 'Needs 2025-11-25.';

const toolCall = (name: string, args: object) => ({
  method: 'tools/call',
  params: { name, arguments: args },
});

/** Digits of the code, for a request whose result repeats them in other words. */
const numberIn = (code: string): number => Number(`1${code.replaceAll(/\D/g, '').slice(0, 5)}`);

const SAY_YES = modelQuestion('Say yes.', { maxTokens: 10 });

const resourceFor = (code: string): string => `demo://resource/dynamic/text/${numberIn(code)}`;

const form = z.object({ agree: z.boolean().default(true).meta({ title: 'Any answer passes' }) });

export const FEATURE_STEPS: Step[] = [
  {
    name: 'list-tools',
    request: () => ({ method: 'tools/list', params: {} }),
    judge: listsTools,
  },
  { name: 'call-tool' },
  {
    name: 'content-kinds',
    async run(attempt) {
      const result = withCode(attempt);
      const uri = 'demo://resource/dynamic/text/1';
      result.content.push(
        { type: 'image', ...PNG },
        { type: 'audio', ...beep() },
        { type: 'resource_link', uri, name: 'A link' },
        { type: 'resource', resource: { uri, mimeType: 'text/plain', text: 'An embedded text.' } },
      );
      return result;
    },
  },
  {
    name: 'tool-error',
    run: async (attempt) => ({ ...withCode(attempt), isError: true }),
    judge: ({ code, result, error }) =>
      `${result} ${error}`.includes(code)
        ? passed("It got the error's text.")
        : failed(`It lost the error's text, and reported ${quoted(error || result)}`),
  },
  {
    name: 'protocol-error',
    async run({ code }) {
      throw new ProtocolError(ProtocolErrorCode.InternalError, `This fails on purpose: ${code}`);
    },
    judge({ code, result, error }) {
      if ([code, `${ProtocolErrorCode.InternalError}`].some((mark) => `${result} ${error}`.includes(mark)))
        return passed('It reported the error.');
      return failed(
        error
          ? `It reported another error: ${quoted(error)}`
          : `It took a JSON-RPC error for the result ${quoted(result)}`,
      );
    },
  },
  {
    name: 'read-resource',
    request: (code) => ({
      method: 'resources/read',
      params: { uri: resourceFor(code) },
    }),
    judge: (evidence) => delivers(evidence, `Resource ${numberIn(evidence.code)}`),
  },
  {
    name: 'get-prompt',
    request: (code) => ({
      method: 'prompts/get',
      params: { name: 'args-prompt', arguments: { city: code } },
    }),
    judge: (evidence) => delivers(evidence, `weather in ${evidence.code}`),
  },
  {
    name: 'completion',
    request: () => ({
      method: 'completion/complete',
      params: {
        ref: { type: 'ref/prompt', name: 'completable-prompt' },
        argument: { name: 'department', value: 'Eng' },
      },
    }),
    judge: (evidence) => delivers(evidence, 'Engineering'),
  },
  {
    name: 'progress',
    async run(attempt, { request, progress }) {
      if (request.mcpReq._meta?.progressToken === undefined)
        attempt.excuse = 'The call had no progress token.';
      for (const done of [0.5, 1]) progress(done, 1, 'Checking');
      await sleep(BEFORE_RESULT_MS);
      return withCode(attempt);
    },
  },
  {
    name: 'logging',
    unless: ({ client }) =>
      client.isModern && !client.hasUsed('logging') && 'The client asked for no log level.',
    async run(attempt, { log }) {
      for (const data of ['A text', { an: ['object'] }]) log('emergency', data);
      await sleep(BEFORE_RESULT_MS);
      return withCode(attempt);
    },
  },
  {
    name: 'ping',
    rule: 'unanswered-ping',
    judge: answers,
    unless: ({ client }) => client.isModern && 'Revision 2026-07-28 has no ping.',
    async run(attempt, { request, signal }) {
      await request.mcpReq.send({ method: 'ping' }, { signal, timeout: 6000 }).catch(() => {
        throw new UserError('The client did not answer a ping.');
      });
      return withCode(attempt);
    },
  },
  {
    name: 'roots',
    unless: undeclared('roots'),
    judge: answers,
    run: async (attempt, ctx) => ask(ctx, { roots: ROOTS_QUESTION }, () => withCode(attempt)),
  },
  {
    name: 'sampling',
    unless: undeclared('sampling'),
    judge: answers,
    run: async (attempt, ctx) => ask(ctx, { model: SAY_YES }, () => withCode(attempt)),
  },
  {
    name: 'elicitation',
    unless: undeclared('elicitation.form'),
    judge: answers,
    async run(attempt, ctx) {
      // Two rounds, so that a 2026 client has state to carry.
      for (const round of ['first', 'second']) await ctx.elicit(`The ${round} form of the check.`, form);
      return withCode(attempt);
    },
  },
  {
    name: 'subscription',
    unless: unnamed('subscriptions'),
    request: (code, { isModern }) =>
      isModern
        ? {
            method: 'subscriptions/listen',
            params: { notifications: { resourceSubscriptions: [resourceFor(code)] } },
          }
        : { method: 'resources/subscribe', params: { uri: resourceFor(code) } },
    // Again and again, since a client may open the stream for updates only after it has subscribed.
    async begin({ peer }, { code, signal }) {
      for (let sent = 0; sent < MAX_UPDATES && !signal.aborted; sent++) {
        peer.touch(resourceFor(code));
        await sleep(UPDATE_INTERVAL_MS, undefined, { ref: false });
      }
    },
    judge: (evidence) => delivers(evidence, `text/${numberIn(evidence.code)}`),
  },
  {
    name: 'task',
    unless: (taker) =>
      undeclared(`extensions.${TASKS_EXTENSION}`)(taker) || (!taker.client.isModern && 'Needs 2026-07-28.'),
    request: (code) => toolCall('slow_compute', { seconds: 0, label: code }),
  },
  {
    name: 'task-2025',
    unless: (taker) => unless2025(taker) || unnamed('tasks')(taker),
    request: (code) => ({
      method: 'tools/call',
      params: { name: 'slow_compute', arguments: { seconds: 0, label: code }, task: { ttl: 60_000 } },
    }),
    judge(evidence) {
      const delivery = delivers(evidence);
      return delivery.outcome === 'passed' && !evidence.client.hasSent('tasks/result')
        ? failed('It called the tool without params.task, and so not as a task.')
        : delivery;
    },
  },
  {
    name: 'client-task',
    unless: (taker) => unless2025(taker) || undeclared('tasks.requests.sampling.createMessage')(taker),
    judge: answers,
    async run(attempt, ctx, peer) {
      const end = await askAsTask(ctx, peer, SAY_YES);
      if ('reason' in end) throw new UserError(`The client's task ended as ${end.label}: ${end.reason}`);
      if (end.label === 'SYNC') attempt.excuse = 'The client answered at once, without a task.';
      return withCode(attempt);
    },
  },
  {
    name: 'header-params',
    rule: 'param-headers',
    unless({ client }) {
      if (!client.isCrowd) return 'Needs 2026-07-28 on HTTP.';
      const hasListed =
        client.hasSent('tools/list') && client.tally().outcomeOf('pages-not-followed') !== 'failed';
      return !hasListed && 'The client did not list all the tools.';
    },
    request: () => toolCall('echo-headers', { region: 'Zürich', priority: 2 }),
    judge: (evidence) => delivers(evidence, 'mcp-param-region'),
  },
  {
    name: 'stream-resumption',
    unless: ({ client }) =>
      (client.transport !== 'http' || client.revision !== '2025-11-25') && 'Needs 2025-11-25 on HTTP.',
    async run(attempt, { request }) {
      request.http?.closeSSE?.();
      await sleep(BEFORE_RESULT_MS);
      return withCode(attempt);
    },
  },
];
