import { createInterface } from 'node:readline';
import { ProtocolError } from '@modelcontextprotocol/client';
import { connect } from '@plumbline-mcp/kit/testing';
import { expect } from 'vitest';

const BREAKDOWN = /failed unexpectedly \(error id|was stopped at its \d+ s deadline/;
const INTERNAL_ERROR = -32603;

const parsed = (line) => {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
};

export const brief = (value) =>
  JSON.stringify(value, (_, field) =>
    field?.length > 200 ? `${field.slice(0, 60)}… (${field.length})` : field,
  );

/** Lines of stderr that are not log lines, or that report a fault. */
export const alarmsIn = (stderr) =>
  stderr
    .split('\n')
    .filter((line) => line && !['debug', 'info', 'notice', 'warning'].includes(parsed(line)?.level))
    .map((line) => line.slice(0, 700));

function textLength({ content, contents, messages }) {
  const blocks = content ?? contents ?? messages?.map((message) => message.content) ?? [];
  return blocks.reduce((sum, block) => sum + ((block.resource ?? block).text?.length ?? 0), 0);
}

/** A running server, and everything that it does which no input may make it do. */
export async function startSubject(bundle, { budget = 60_000, args = [], ...options } = {}) {
  const session = await connect(bundle, {
    ...options,
    args: [...args, '--max-result-chars', String(budget)],
  });
  const faults = [];
  const counts = { requests: 0, succeeded: 0 };
  createInterface({ input: session.process.child.stdout }).on('line', (line) => {
    if (parsed(line)?.jsonrpc !== '2.0') faults.push(`Noise on stdout: ${brief(line)}`);
  });

  /** Gives the result, or undefined for a refusal. The client throws on a result outside its schema. */
  async function attempt(method, params) {
    const note = (fault) => faults.push(`${method} ${brief(params)}: ${fault}`);
    counts.requests++;
    try {
      const result = await session.client[method](params);
      if (textLength(result) > budget) note(`${textLength(result)} characters, over the budget of ${budget}`);
      if (result.isError && BREAKDOWN.test(result.content[0].text)) note(result.content[0].text);
      if (result.isError) return undefined;
      counts.succeeded++;
      return result;
    } catch (error) {
      const isRefusal =
        error instanceof ProtocolError &&
        error.code !== INTERNAL_ERROR &&
        !/structured content/i.test(error.message);
      if (!isRefusal) note(String(error).slice(0, 500));
      // A server that has died or hung can tell nothing more.
      if (!(error instanceof ProtocolError)) await expectSound();
      return undefined;
    }
  }

  async function expectSound() {
    const status = await session.close();
    expect([...faults, ...alarmsIn(session.process.stderr)].join('\n')).toBe('');
    expect(status).toBe(0);
  }

  return Object.assign(session, { attempt, expectSound, counts });
}
