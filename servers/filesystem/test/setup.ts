import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { connect, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect } from 'vitest';

export const BUNDLE = new URL('../dist/main.cjs', import.meta.url);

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
  return Object.assign(session, { root, at, ok, refused, pages, bytes, read: (name) => String(bytes(name)) });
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
