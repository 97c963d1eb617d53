import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { needs, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect } from 'vitest';
import { ROOT } from '../src/servers.ts';
import { run } from './run.ts';

/** A new project that borrows this checkout's packages. The packaging proof installs them for real. */
export function scaffold(...flags) {
  needs('symbolic links');
  const home = temporaryDirectory();
  expect(run(['new', 'my work/notes', ...flags], { home }).status).toBe(0);
  const project = join(home, 'my work/notes');
  symlinkSync(join(ROOT, 'node_modules'), join(project, 'node_modules'), 'junction');
  return project;
}

export const BUNDLER = 'shared/kit/bundle/bundle.js';

export function tryTool(project, script, ...args) {
  const options = { cwd: project, encoding: 'utf8', env: { ...process.env, NO_COLOR: '1' } };
  const { status, stdout, stderr } = spawnSync(process.execPath, [join(ROOT, script), ...args], options);
  return { status, output: stdout + stderr };
}

export function runTool(project, script, ...args) {
  const { status, output } = tryTool(project, script, ...args);
  expect(status, output).toBe(0);
  return output;
}

export const build = (project) => runTool(project, BUNDLER);
