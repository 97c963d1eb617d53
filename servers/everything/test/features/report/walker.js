// A client on the TypeScript SDK that takes the check: node walker.js ERA FLAW (URL | COMMAND...)
// FLAW is `none`, or one way in which it misbehaves.
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const [era, flaw, command, ...args] = process.argv.slice(2);

async function connect() {
  const capabilities = { roots: {}, sampling: {}, elicitation: {} };
  const versionNegotiation = { mode: era === 'modern' ? { pin: '2026-07-28' } : 'legacy' };
  const client = new Client({ name: 'walker', version: '1' }, { capabilities, versionNegotiation });
  client.setRequestHandler('roots/list', () => ({ roots: [] }));
  client.setRequestHandler('elicitation/create', () => ({ action: 'accept', content: { agree: true } }));
  client.setRequestHandler('sampling/createMessage', () => ({
    role: 'assistant',
    model: 'none',
    content: { type: 'text', text: 'Yes.' },
  }));
  await client.connect(
    command.startsWith('http')
      ? new StreamableHTTPClientTransport(new URL(command))
      : new StdioClientTransport({ command, args }),
  );
  await client.listTools();
  return client;
}

async function send(client, { name, method, params, timeoutMs }) {
  const options = { timeout: timeoutMs, onprogress() {} };
  const verb = {
    'tools/call': 'callTool',
    'tools/list': 'listTools',
    'resources/read': 'readResource',
    'prompts/get': 'getPrompt',
    'completion/complete': 'complete',
  }[method];
  if (flaw === 'idle') return {};
  if (flaw === 'careless' && name === 'cursor-loop') {
    let page = await client.request({ method });
    while (page.nextCursor) page = await client.request({ method, params: { cursor: page.nextCursor } });
    return page;
  }
  if (flaw === 'careless' && name === 'bad-schema') return client.request({ method, params });
  if (flaw === 'careless' && name === 'http-429')
    return client.callTool(params).catch(() => client.callTool(params));
  const result = await client[verb](params, options);
  if (flaw === 'careless' && name === 'split') throw new Error('<\u001b[2J&>');
  if (flaw === 'careless' && name === 'not-json') process.exit(3);
  return result;
}

let client = await connect();
for (let answer = {}; ; ) {
  const next = () => client.callTool({ name: 'next-check-step', arguments: answer });
  const { structuredContent: step } = await next().catch(async () => {
    await client.close();
    client = await connect();
    return next();
  });
  if (step.done) break;
  if (flaw === 'careless' && answer.step?.endsWith('duplicate')) process.exit(4);
  answer = await send(client, step).then(
    (result) => ({ step: step.step, result: JSON.stringify(result) }),
    (error) => ({ step: step.step, error: error.message }),
  );
}
await client.close();
