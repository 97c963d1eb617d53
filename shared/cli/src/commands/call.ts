import { text as readAll } from 'node:stream/consumers';
import { excerpt, messageOf, prettyJson, UsageError } from '@plumbline-mcp/kit';
import type { Reply } from '@plumbline-mcp/kit/client';
import { isTable, type Table } from '../clients/format.ts';
import { defineCommand } from '../command.ts';
import { findServer } from '../servers.ts';
import { withServer } from '../trial.ts';
import { readVariables } from '../variables.ts';

/** The server has a deadline for each call, so the client needs none: this is the longest timer there is. */
const NO_TIMEOUT = 2 ** 31 - 1;

/** Needs no quotes, which each shell treats differently. The server reads numbers and lists from the text. */
const PAIR = /^\w+=/;

export const call = defineCommand('call', {
  usage: `<server> <tool> [NAME=VALUE..., JSON, or - for stdin] [-- the server's arguments]

Without arguments of its own, the filesystem server is given the working directory.`,
  description: 'Call one tool of a server and print its result.',
  options: { json: { description: 'Print the whole result as JSON.' } },
  examples: [
    'time get_current_time timezone=Lisbon',
    `filesystem list_directory '{"path":"."}' -- ~/projects`,
    'git git_status --json -- --repository .',
  ],

  async run({ values, words: [serverName, tool, ...words], rest }, machine) {
    const server = findServer(serverName);
    if (tool === undefined) throw new UsageError(`Name a tool; "list ${server.name}" shows them.`);
    const isPairs = words.every((word) => PAIR.test(word));
    const [json = '', ...extra] = words;
    if (!isPairs && extra.length > 0) {
      throw new UsageError("Quote the JSON as one argument, and put the server's arguments after --.");
    }
    const args = isPairs
      ? readVariables(words)
      : readArguments(json === '-' ? await readAll(process.stdin) : json);
    const serverArgs = rest.length === 0 && server.name === 'filesystem' ? [machine.cwd] : rest;

    const { text: _, ...result } = await withServer(server, serverArgs, machine, async (session) => {
      const names = (await session.client.listTools()).tools.map(({ name }) => name);
      if (names.includes(tool)) return session.call(tool, args, { timeout: NO_TIMEOUT });
      throw new UsageError(`${server.name} offers no "${excerpt(tool)}"; choose one of ${names.join(', ')}.`);
    });
    if (values.json) machine.print(prettyJson(result));
    else (result.isError ? machine.remark : machine.print)(result.content.map(asText).join('\n'));
    return result.isError ? 1 : 0;
  },
});

function readArguments(json: string): Table {
  let problem = 'it is not an object';
  try {
    const args = JSON.parse(json.trim());
    if (isTable(args)) return args;
  } catch (error) {
    problem = messageOf(error);
  }
  throw new UsageError(
    `The tool's arguments must be a JSON object, such as '{"path":"."}': ${problem}. Or write path=., which needs no quotes.`,
  );
}

function asText(block: Reply['content'][number]): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource_link') return `[link: ${block.uri}]`;
  if (block.type === 'resource' && 'text' in block.resource) return block.resource.text;
  const { mimeType } = block.type === 'resource' ? block.resource : block;
  return `[${mimeType ?? 'binary data'}; --json prints it as Base64]`;
}
