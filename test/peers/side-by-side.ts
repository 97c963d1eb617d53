import { launch } from '@plumbline-mcp/kit/client';
import { bundleCommand, connect } from '@plumbline-mcp/kit/testing';
import { onTestFinished } from 'vitest';
import { bundleOf } from '../auth/issuer.ts';
import { pythonServer } from './python.ts';

/** The official server and ours, in that order. `argsFor` gives each one's arguments. */
export async function startBoth(name, argsFor, env = {}) {
  const commandLine = { ...bundleCommand('', { env }), command: pythonServer(name), args: argsFor(0) };
  const theirs = await launch(commandLine);
  onTestFinished(theirs.close);
  return [theirs, await connect(bundleOf(name), { args: argsFor(1), env })];
}

/** A result's first text, marked if it is an error. */
export const outcomeOf = ({ isError, text }) => (isError ? `Error: ${text}` : text);
