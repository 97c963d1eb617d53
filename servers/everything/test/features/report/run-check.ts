import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ServerProcess } from '@plumbline-mcp/kit/client';
import { bundleCommand, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, onTestFinished } from 'vitest';
import { STEPS } from '../../../src/features/report/check/steps.ts';
import { BUNDLE } from '../../start.ts';

export const WALKER = [process.execPath, fileURLToPath(new URL('walker.js', import.meta.url))];

/** The flag that leaves out every other step. */
export const only = (...names) => [
  '--skip',
  STEPS.flatMap(({ name }) => (names.includes(name) ? [] : name)).join(),
];

/** Starts the check in `cwd`. Its `end` also proves that the status, the text and the three files agree. */
export function beginIn(cwd, args) {
  const server = new ServerProcess(
    bundleCommand(BUNDLE, { cwd, args: ['check', '--report', 'c.json', ...args] }),
  );
  let stdout = '';
  server.child.stdout.on('data', (chunk) => {
    stdout += chunk;
  });
  const file = (extension) => readFileSync(join(cwd, `c.${extension}`), 'utf8');
  const end = async () => {
    const status = await server.exited;
    const report = JSON.parse(file('json'));
    const { verdict, scorecard } = report;
    const named = (outcome) => scorecard.filter((row) => row.outcome === outcome).map(({ name }) => name);
    const row = (wanted) => scorecard.find(({ name }) => name === wanted);
    const red = [...file('xml').matchAll(/name="([^"]+)"><failure/g)].map(([, name]) => name);
    expect(red.sort()).toEqual([...named('failed'), ...named('incomplete')].sort());
    expect([status === 0, red.length === 0]).toEqual([verdict === 'passed', verdict === 'passed']);
    for (const text of [stdout, file('html')])
      expect(text).toMatch(new RegExp(`The check (is )?${verdict}:`));
    return {
      status,
      stdout,
      stderr: server.stderr,
      report,
      file,
      named,
      row,
      passed: named('passed'),
      failed: named('failed'),
    };
  };
  return { server, end, file };
}

export function begin(...args) {
  const begun = beginIn(temporaryDirectory(), args);
  onTestFinished(() => begun.server.stop('SIGTERM'));
  return begun;
}

export const check = (...args) => begin(...args).end();
