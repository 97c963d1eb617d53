// A client on the TypeScript SDK that takes the check: node walker.js ERA FLAW (URL | COMMAND...)
// FLAW is `none`, one way in which it misbehaves, or MUTATION@STEP[@STEP...].
import { setTimeout as sleep } from 'node:timers/promises';
import {
  Client,
  ProtocolError,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import * as z from 'zod';
import { MUTATIONS } from './mutants/mutations.js';
import { oauthProvider } from './oauth-provider.js';

const [era, flaw, command, ...args] = process.argv.slice(2);
const [mutation, ...mutatedSteps] = flaw.split('@');
const anything = z.looseObject({});
const authProvider = flaw === 'no-oauth' ? undefined : oauthProvider(flaw);

function sample() {
  if (flaw === 'refuses') throw new ProtocolError(-1, 'User rejected sampling request');
  if (flaw === 'bad-sample') return { text: 'yes' };
  return { role: 'assistant', model: 'none', content: { type: 'text', text: 'Yes.' } };
}

async function connect() {
  const capabilities = { roots: {}, sampling: {}, elicitation: {} };
  const versionNegotiation = { mode: era === 'modern' ? { pin: '2026-07-28' } : 'legacy' };
  const client = new Client({ name: 'walker', version: '1' }, { capabilities, versionNegotiation });
  client.setRequestHandler('roots/list', () => ({ roots: [] }));
  client.setRequestHandler('elicitation/create', () => ({ action: 'accept', content: { agree: true } }));
  client.setRequestHandler('sampling/createMessage', sample);
  await client.connect(
    command.startsWith('http')
      ? new StreamableHTTPClientTransport(new URL(command), { authProvider })
      : new StdioClientTransport({ command, args, stderr: 'ignore' }),
  );
  await client.listTools();
  return client;
}

async function firstUpdate(client, subscribe) {
  const update = new Promise((resolve) =>
    client.setNotificationHandler('notifications/resources/updated', resolve),
  );
  const unsubscribe = await subscribe();
  return update.finally(unsubscribe);
}

async function request(client, { method, params, timeoutMs }) {
  if (method === 'subscriptions/listen')
    return firstUpdate(client, () =>
      client.listen(params.notifications).then((stream) => () => stream.close()),
    );
  if (method === 'resources/subscribe')
    return firstUpdate(client, () =>
      client.subscribeResource(params).then(() => () => client.unsubscribeResource(params)),
    );
  if (params.task) {
    const { task } = await client.request({ method, params }, anything);
    return client.request({ method: 'tasks/result', params: { taskId: task.taskId } }, anything);
  }
  const verb = {
    'tools/call': 'callTool',
    'tools/list': 'listTools',
    'resources/read': 'readResource',
    'prompts/get': 'getPrompt',
    'completion/complete': 'complete',
  }[method];
  const call = () => client[verb](params, { timeout: timeoutMs, onprogress() {} });
  return call().catch(async (error) => {
    if (!(error instanceof UnauthorizedError && authProvider?.callback)) throw error;
    await client.transport.finishAuth(authProvider.callback);
    return call();
  });
}

async function send(client, step) {
  const { name, method, params } = step;
  if (flaw === 'idle') throw undefined;
  if (flaw === 'tools-only' && !method.startsWith('tools/'))
    throw new Error(`This client does not send ${method}.`);
  if (flaw === 'careless' && name === 'cursor-loop') {
    let page = await client.request({ method });
    while (page.nextCursor) page = await client.request({ method, params: { cursor: page.nextCursor } });
    return page;
  }
  if (flaw === 'runs-out') await request(client, step).finally(() => Promise.reject(new Error('Timed out')));
  if (flaw === 'careless' && name === 'bad-schema') return client.request({ method, params });
  if (flaw === 'careless' && name === 'http-429')
    return client.callTool(params).catch(() => client.callTool(params));
  if (flaw === 'stays' && name === 'expired-session')
    return client.callTool(params).catch(() => sleep(1200).then(() => client.callTool(params)));
  const result = await request(client, step);
  if (flaw === 'careless' && name === 'split') throw new Error('<\u001b[2J&>');
  if (flaw === 'careless' && name === 'not-json') process.exit(3);
  return result;
}

let client = await connect();
for (let answer = { features: ['subscriptions', 'tasks'] }; ; ) {
  const next = () => client.callTool({ name: 'next-check-step', arguments: answer });
  const { structuredContent: step } = await next().catch(async () => {
    await client.close();
    client = await connect();
    return next();
  });
  if (step.done) break;
  const take = () =>
    send(client, step).then(
      (result) => ({ result: JSON.stringify(result) }),
      (error) => ({ error: error?.message }),
    );
  answer = {
    step: step.step,
    ...(await (mutatedSteps.includes(step.name) ? MUTATIONS[mutation](take) : take())),
  };
}
await client.close();
if (mutatedSteps.includes('exit')) await MUTATIONS[mutation](async () => {});
