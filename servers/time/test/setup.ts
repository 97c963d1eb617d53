import { connectInProcess } from '@plumbline-mcp/kit/testing';
import { expect } from 'vitest';
import { RuleWorkers } from '../src/domain/recurrence/workers.ts';
import { findZone } from '../src/domain/zones/find.ts';
import { timeServer } from '../src/server.ts';

const ruleWorkers = new RuleWorkers(new URL('../dist/expand.worker.cjs', import.meta.url));

export const NOW = Date.parse('2026-12-25T14:00:00Z');

/** The server with a clock of the test's choosing, for a user in Lisbon. */
export async function start({ now = () => NOW, ...options } = {}) {
  const dependencies = { now, localZone: () => findZone('Europe/Lisbon', NOW), ruleWorkers };
  const session = await connectInProcess(timeServer, () => dependencies, options);

  async function ok(name, args) {
    const { isError, text, structuredContent } = await session.call(name, args);
    expect(isError, text).toBeFalsy();
    expect(JSON.parse(text)).toEqual(structuredContent);
    return structuredContent;
  }

  async function refused(name, args) {
    const { isError, text } = await session.call(name, args);
    expect(isError, text).toBe(true);
    expect(text).not.toContain('unexpectedly');
    return text;
  }

  return Object.assign(session, { ok, refused });
}
