// Read without git, which a file server cannot count on, and which would take longer to start than a write takes.
import { readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { orUndefined } from '../common/json.ts';
import { toAbsolute } from './absolute.ts';

const MAX_FILES = 50;

const SETTING = /^[ \t]*(?:\[\s*([\w.-]+)(?:\s+"(?:[^"\\]|\\.)*")?\s*\])?[ \t]*(?:([\w-]+)[ \t]*=(.*))?/;

function textOf(path: string): string {
  const isFile = orUndefined(() => statSync(path, { throwIfNoEntry: false })?.isFile());
  return (isFile && orUndefined(() => readFileSync(path, 'utf8'))) || '';
}

const unquote = (value: string): string =>
  (/^(?:[^"#;\\]|\\.|"(?:[^"\\]|\\.)*")*/.exec(value)?.[0] ?? '').trim().replaceAll(/\\(.)|"/g, '$1');

/** The config files with all that they include, under any condition, and each `core.hooksPath` in them. */
export function readGitConfig(first: string[]): { files: string[]; hooksPaths: string[] } {
  const files = new Set(first);
  const hooksPaths: string[] = [];
  for (const file of files) {
    let section = '';
    for (const line of textOf(file)
      .trim()
      .replaceAll(/\\\r?\n/g, '')
      .split('\n')) {
      const [, header, name, value = ''] = SETTING.exec(line) ?? [];
      section = header ?? section;
      const key = `${section}.${name}`.toLowerCase();
      if (key === 'core.hookspath' && unquote(value)) hooksPaths.push(unquote(value));
      if (/^include(if)?\.path$/.test(key) && unquote(value) && files.size < MAX_FILES)
        files.add(orUndefined(() => toAbsolute(unquote(value), dirname(file))) ?? file);
    }
  }
  return { files: [...files], hooksPaths };
}

/** Where the repository at `folder` keeps its config and hooks, if `folder` is a work tree or a git directory. */
export function gitDirectoriesOf(folder: string): { own: string; common: string } | undefined {
  const exists = (name: string) => orUndefined(() => statSync(join(folder, name), { throwIfNoEntry: false }));
  if (!exists('.git'))
    return exists('HEAD') && exists('objects') ? { own: folder, common: folder } : undefined;
  const own = resolve(folder, /^gitdir: (.*)/.exec(textOf(join(folder, '.git')))?.[1] ?? '.git');
  return { own, common: resolve(own, textOf(join(own, 'commondir')).trim()) };
}
