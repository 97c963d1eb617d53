import { join } from 'node:path';
import { cutAtLine, decodeText, UserError } from '@plumbline-mcp/kit';
import { asPathspecs, asRevision } from '../access/arguments.ts';
import { contentOf } from '../access/layouts.ts';
import type { Repository } from '../access/repository.ts';
import { GitFailure } from '../git/failure.ts';
import { NUL, type Output } from '../git/output.ts';
import { type PageRequest, reserving } from '../results/pages.ts';
import { pageOfPatch } from '../results/patch-pages.ts';
import { lines } from '../results/text.ts';
import { COMMIT_FIELDS, COMMIT_OPTIONS, parseCommit, showCommit } from './commit.ts';
import { type DiffView, PLAIN_DIFF, readStat, statPage, statSummary, unified } from './diff.ts';
import { filePage } from './file.ts';
import { asCommit, resolveCommit, SHALLOW_NOTICE, short } from './head.ts';
import { spellingNotice } from './path-notices.ts';
import { readRef } from './refs.ts';

/** `v1:README.md` or `:2:README.md`, but neither `:/search` nor `main@{10:30}`. */
const REVISION_AND_PATH = /^(:[0-3]|(?:[^:{]|\{[^}]*\})*):(?!\/)(.*)$/s;

/** A commit with its changes against its first parent, or the file that `revision:path` names. */
export async function showPage(
  repo: Repository,
  given: string,
  view: DiffView,
  request: PageRequest,
): Promise<string> {
  const revision = asRevision(given);
  const [, before, path] = REVISION_AND_PATH.exec(revision) ?? [];
  if (path !== undefined) return filePage(repo, { revision: before || ':0', path: path || '.' }, request);
  if (/^[^:]*\.\./.test(revision)) {
    throw new UserError(
      `${revision} is a range. git_diff and git_log take those; git_show takes one commit.`,
    );
  }
  try {
    return await commitPage(repo, asCommit(revision), await describeTag(repo, revision), view, request);
  } catch (error) {
    if (error instanceof GitFailure) await resolveCommit(repo, revision);
    throw error;
  }
}

/** What an annotated tag says, indented like a commit's message. */
async function describeTag(repo: Repository, revision: string): Promise<string> {
  const ref = `refs/tags/${revision.replace(/^(refs\/)?tags\//, '')}`;
  if (!(await readRef(repo, ref))) return '';
  const fields = [
    'objecttype',
    'refname:strip=2',
    'taggername',
    'taggeremail',
    'taggerdate:iso',
    'contents',
    'contents:signature',
  ];
  const format = `--format=${fields.map((field) => `%(${field})%00`).join('')}`;
  const [type, name, tagger, email, date, contents = '', signature = ''] = await repo.list([
    'for-each-ref',
    format,
    ref,
  ]);
  const message = contents.replace(signature, '').trimEnd().replaceAll('\n', '\n    ');
  return type === 'tag'
    ? `Tag: ${name}\nTagger: ${tagger} ${email}\nDate: ${date}\nMessage: ${message}\n\n`
    : '';
}

function commitPage(
  repo: Repository,
  commit: string,
  tag: string,
  { context_lines = 3, paths, stat, ignore_whitespace }: DiffView,
  request: PageRequest,
): Promise<string> {
  // Without --sparse, git leaves out a commit that does not touch the paths.
  const show = (...options: string[]): string[] => [
    ...['show', ...PLAIN_DIFF, '-m', '--first-parent', '--sparse', '--no-prefix'],
    ...(ignore_whitespace ? ['--ignore-all-space'] : []),
    ...[...options, commit, '--', ...asPathspecs(repo, paths)],
  ];
  const args = show(
    ...COMMIT_OPTIONS,
    `--format=${COMMIT_FIELDS}`,
    stat ? '--no-patch' : unified(context_lines),
  );
  const files = () => readStat(repo, show('--format=', '--numstat', '-z'));

  return repo.read(args, async (output) => {
    const header = tag + (await readHeader(repo, output, paths));
    const query = [repo.root, args, header.split('\n', 1)];
    if (!stat) {
      output.unread(header);
      return pageOfPatch(output, query, request, async (room) => statSummary(await files(), room));
    }
    const start = cutAtLine(reserving(request, request.budget.limit / 2).budget, header);
    const opening = request.cursor
      ? ''
      : `${start}${start === header ? '' : '[Cut: the rest comes without "stat".]\n'}\n`;
    return opening + (await statPage(await files(), query, reserving(request, opening)));
  });
}

async function readHeader(repo: Repository, output: Output, paths: string[] | undefined): Promise<string> {
  const record = await output.record(NUL);
  if (!record) throw new GitFailure('show', 'bad revision');
  const commit = parseCommit(decodeText(record));
  const untracked = commit.parents.length === 3 && /^(WIP on|On) /.test(commit.message) && commit.parents[2];
  const notices = lines(
    untracked &&
      `[This stash also holds untracked files. git_show has them at revision ${short(untracked)}.]`,
    contentOf(join(repo.layout.commonDir, 'shallow'))?.includes(commit.hash) && SHALLOW_NOTICE,
    await spellingNotice(repo, paths),
  );
  return showCommit(commit) + (notices && `${notices}\n`);
}
