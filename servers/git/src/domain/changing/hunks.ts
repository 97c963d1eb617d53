import { counted, excerpt, UserError } from '@plumbline-mcp/kit';
import { asPath, literal } from '../access/arguments.ts';
import { requireExactPaths } from '../access/letter-case.ts';
import type { Repository } from '../access/repository.ts';
import { bytesOf } from '../guard/disk.ts';
import { readIndex } from '../guard/guard.ts';
import { PLAIN_DIFF, unified } from '../reading/diff.ts';
import { indentedList, lines, showPath } from '../results/text.ts';
import { change } from './step.ts';

// A hunk is named by its @@ line. The new index entry is the old side of the diff with some hunks spliced in, byte for
// byte. `git apply` would search for each hunk's context, and can pick the wrong place in a repetitive file.

const HEADER = /^(?:@@ *)?-(\d+)(?:,(\d+))? \+\d+(?:,\d+)?/;
/** The header depends on `context_lines`, so these are tried in turn. */
const CONTEXTS = [3, 0, 1, 2, 4, 5, 6, 7, 8, 9, 10];

interface Hunk {
  name: string;
  /** The old side's lines that it replaces, counted from 0. */
  start: number;
  length: number;
  replacement: string;
}

const nameOf = (header: string): string => `@@ ${HEADER.exec(header.trim())?.[0].replace(/^@@ */, '')} @@`;

export function nameHunks(repo: Repository, paths: string[], headers: string[]) {
  const [given] = paths;
  if (given === undefined || paths.length > 1 || headers.length === 0) {
    throw new UserError(
      'Nothing was changed: "hunks" takes one file, and at least one @@ line from its diff.',
    );
  }
  return { path: asPath(repo, given), names: new Set(headers.map(nameOf)) };
}

/** Stores the old side of a file's diff with only the named hunks applied, or with all others. Undefined for a new or deleted file. */
export async function spliceHunks(
  repo: Repository,
  direction: 'stage' | 'unstage',
  { path, names }: ReturnType<typeof nameHunks>,
  applies: 'named' | 'others',
): Promise<{ mode: string; id: string } | undefined> {
  repo.requireWorkTree();
  const [entry, another] = await readIndex(repo, literal([path]));
  const [, , filter] = await repo.list(['check-attr', '-z', 'filter', '--', `./${path}`]);
  const isPlain =
    !entry ||
    (entry.mode.startsWith('100') && entry.stage === '0' && bytesOf(entry.path).toString() === path);
  if (another || !isPlain || !/^(unspecified|unset)$/.test(filter ?? '')) {
    throw new UserError(
      `Nothing was changed: ${excerpt(path)} is a folder, a link, in conflict or under a filter. Leave out "hunks".`,
    );
  }
  const { patch, hunks } = await findHunks(repo, direction, path, names);
  const oldId = /^index (\w+)\.\./m.exec(patch)?.[1];
  if (!entry || !oldId || /^(new|deleted) file mode/m.test(patch)) return undefined;
  const old = await repo.read(['cat-file', 'blob', oldId], (output) => output.all());
  const content = old.toString('latin1').split(/(?<=\n)/);
  const applied = hunks.filter(({ name }) => names.has(name) === (applies === 'named'));
  for (const { start, length, replacement } of applied.reverse()) content.splice(start, length, replacement);
  const id = await repo.query(['hash-object', '-w', '--stdin'], { input: bytesOf(content.join('')) });
  return { mode: entry.mode, id };
}

export function moveHunks(
  repo: Repository,
  direction: 'stage' | 'unstage',
  paths: string[] = [],
  headers: string[],
): Promise<string> {
  const { path, names } = nameHunks(repo, paths, headers);
  return change(repo, `${direction} ${counted(names.size, 'hunk')} of ${path}`, async (git) => {
    await requireExactPaths(repo, paths);
    git.claim({ paths: [path] });
    const entry = await spliceHunks(
      repo,
      direction,
      { path, names },
      direction === 'stage' ? 'named' : 'others',
    );
    const whole = [...(direction === 'stage' ? ['add'] : ['reset', '--quiet']), '--', ...literal([path])];
    await git.run(entry ? ['update-index', '--cacheinfo', `${entry.mode},${entry.id},${path}`] : whole, {
      writes: 'index',
    });
    const left = (await readHunks(repo, direction, path, 3)).hunks.map(({ name }) => name);
    return lines(
      `${direction === 'stage' ? 'Staged' : 'Unstaged'} ${counted(names.size, 'hunk')} of ${showPath(path)}.`,
      left.length > 0 && `Still ${direction === 'stage' ? 'unstaged' : 'staged'}:\n${indentedList(left)}`,
    );
  });
}

async function findHunks(repo: Repository, direction: string, path: string, names: Set<string>) {
  for (const context of CONTEXTS) {
    const diff = await readHunks(repo, direction, path, context);
    if (diff.hunks.filter(({ name }) => names.has(name)).length === names.size) return diff;
  }
  const present = (await readHunks(repo, direction, path, 3)).hunks.map(({ name }) => name);
  const tool = direction === 'stage' ? 'git_diff_unstaged' : 'git_diff_staged';
  throw new UserError(
    `Nothing was changed: ${excerpt(path)} has no such hunk. ${tool} shows ${present.length > 0 ? `these:\n${indentedList(present)}` : 'none.'}`,
  );
}

async function readHunks(repo: Repository, direction: string, path: string, context: number) {
  const args = [
    'diff',
    ...PLAIN_DIFF,
    '--full-index',
    unified(context),
    ...(direction === 'stage' ? [] : ['--cached']),
  ];
  const bytes = await repo.read([...args, '--', ...literal([path])], (output) => output.all());
  const [patch = '', ...parts] = bytes.toString('latin1').split(/(?<=\n)(?=@@ )/);
  const hunks = parts.map((part): Hunk => {
    const [header = '', ...body] = part.split(/(?<=\n)(?!\\)/);
    const [, first, count = '1'] = HEADER.exec(header) ?? [];
    const kept = body
      .filter((line) => !line.startsWith('-'))
      .map((line) => line.slice(1).replace(/\n\\.*\n$/, ''));
    const length = Number(count);
    return {
      name: nameOf(header),
      start: Number(first) - (length > 0 ? 1 : 0),
      length,
      replacement: kept.join(''),
    };
  });
  return { patch, hunks };
}
