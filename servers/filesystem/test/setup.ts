import { spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  lstatSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { launch } from '@plumbline-mcp/kit/client';
import { connect, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, onTestFinished } from 'vitest';
import manifest from '../package.json' with { type: 'json' };

export const BUNDLE = new URL('../dist/main.cjs', import.meta.url);

/** The folder of its data. A fork has one of its own name. */
export const FOLDER = manifest.name.startsWith('@plumbline-mcp/') ? 'plumbline-mcp' : manifest.name;

/** Starts the built server on a new directory that holds `files`. */
export const start = (files = {}, options = {}) => startIn(temporaryDirectory(files), options);

export async function startIn(root, { args = [], ...options } = {}) {
  const session = await connect(BUNDLE, { ...options, args: [root, ...args] });
  const at = (name) => join(root, name);

  /** Calls a tool that must succeed, and gives its text. */
  async function ok(name, given) {
    const { isError, text } = await session.call(name, given);
    expect(isError, text).toBeFalsy();
    return text;
  }

  /** Gives the text of all blocks, notices included. */
  const said = async (name, given) =>
    (await session.call(name, given)).content.map(({ text }) => text).join('\n');

  /** Calls a tool that must refuse, and gives its reason. */
  async function refused(name, given) {
    const { isError, text } = await session.call(name, given);
    expect(isError, text).toBe(true);
    expect(text).not.toContain('unexpectedly');
    return text;
  }

  /** Follows the calls that the notices name, and gives each page's text without its notice. */
  async function pages(name, given) {
    const texts = [];
    for (let next = {}; next; ) {
      const text = await ok(name, { ...given, ...next });
      const notice = /\n?\[Partial result: .*\]$/.exec(text);
      texts.push(text.slice(0, notice?.index));
      next = JSON.parse(/\{.*\}/.exec(notice?.[0])?.[0] ?? 'null');
    }
    return texts;
  }

  const bytes = (name) => readFileSync(at(name));
  return Object.assign(session, {
    root,
    at,
    ok,
    said,
    refused,
    pages,
    bytes,
    read: (name) => String(bytes(name)),
  });
}

/** Every entry below `root` with its mode and content, for comparing before and after. */
export function snapshotOf(root, prefix = '') {
  const entries = readdirSync(join(root, prefix)).flatMap((name) => {
    const relative = prefix + name;
    const path = join(root, relative);
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) return [[relative, `-> ${readlinkSync(path)}`]];
    if (stats.isFile()) return [[relative, `${stats.mode.toString(8)} ${readFileSync(path, 'latin1')}`]];
    return [[relative, 'directory'], ...Object.entries(snapshotOf(root, `${relative}/`))];
  });
  return Object.fromEntries(entries);
}

export const latin1 = (text) => Buffer.from(text, 'latin1');
export const utf16le = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
export const utf16be = (text) => utf16le(text).swap16();
export const numbered = (count, prefix = 'line ') =>
  Array.from({ length: count }, (_, index) => `${prefix}${index + 1}\n`).join('');

/** A directory on another volume than the temporary one, where the machine has one. */
export const OTHER_VOLUME = '/dev/shm';
export const hasOtherVolume =
  process.platform === 'linux' &&
  existsSync(OTHER_VOLUME) &&
  statSync(OTHER_VOLUME).dev !== statSync(tmpdir()).dev;

/** A new directory in `parent`, removed afterwards even if it holds read-only ones. */
export function directoryIn(parent) {
  const directory = mkdtempSync(join(parent, 'plumbline-'));
  onTestFinished(() => {
    spawnSync('chmod', ['-R', 'u+rwx', directory]);
    rmSync(directory, { recursive: true });
  });
  return directory;
}

export const NOBODY = 65_534;
export const IS_ROOT = process.getuid?.() === 0;
const AS_NOBODY = [`--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups', process.execPath];

/** Root may write anywhere, so under root these tests start the server as nobody. */
export const canBeOrdinary =
  process.platform === 'linux' && (!IS_ROOT || spawnSync('setpriv', [...AS_NOBODY, '-v']).status === 0);

/** Gives `directories` to an ordinary user. `start` launches a server on them, always with the same journal. */
export function asOrdinaryUser(directories, flags = []) {
  const home = directoryIn(tmpdir());
  cpSync(new URL('../dist', import.meta.url), join(home, 'dist'), { recursive: true });
  if (IS_ROOT) spawnSync('chown', ['-R', `${NOBODY}:${NOBODY}`, home, ...directories]);
  const args = [...(IS_ROOT ? AS_NOBODY : []), join(home, 'dist/main.cjs'), ...directories, ...flags];
  const env = { PATH: process.env.PATH, HOME: home };
  async function start() {
    const server = await launch({ command: IS_ROOT ? 'setpriv' : process.execPath, args, env, cwd: home });
    onTestFinished(() => server.process.stop('SIGKILL'));
    return server;
  }
  return { start, journal: join(home, '.local/state', FOLDER, 'undo') };
}

/** A PNG of one pixel. */
export const PNG = Buffer.from(
  '89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c4890000000a49444154789c63000100000500010d0a2db40000000049454e44ae426082',
  'hex',
);
