import { isUtf8 } from 'node:buffer';
import { decodeText, excerpt, paginate, UserError } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { asPath, requireInWorkTree } from '../../domain/access/arguments.ts';
import type { Repository } from '../../domain/access/repository.ts';
import { GitFailure } from '../../domain/git/failure.ts';
import { NEWLINE, type Output } from '../../domain/git/output.ts';
import { requireLineRange } from '../../domain/reading/file.ts';
import { isShallow, resolveCommit, SHALLOW_NOTICE, short } from '../../domain/reading/head.ts';
import { NOT_UTF8 } from '../../domain/results/decoding.ts';
import type { PageRequest } from '../../domain/results/pages.ts';
import { bothForms, lines } from '../../domain/results/text.ts';

const MAX_LINE_CHARS = 2000;
/** No line of the text is shorter, which bounds how many lines git needs to trace for one page. */
const MIN_LINE_CHARS = 24;

/** Many set `blame.ignoreRevsFile` for all their repositories, and git fails in those that lack the file. */
const BAD_IGNORE_LIST = /could not open object name list|invalid object name/;
const NO_IGNORE_LIST = '--no-ignore-revs-file';

const commitSchema = z.object({
  hash: z.string(),
  author: z.string(),
  date: z.string(),
  subject: z.string(),
});

export const blameSchema = z.object({
  lines: z.array(z.object({ line: z.int(), hash: z.string(), text: z.string() })),
  commits: z.array(commitSchema),
  notice: z.string().optional(),
});

export interface BlameQuery {
  path: string;
  revision?: string | undefined;
  start_line?: number | undefined;
  end_line?: number | undefined;
}

interface BlamedLine {
  line: number;
  text: string;
  commit: z.infer<typeof commitSchema>;
  /** Whether no earlier line of the page has this commit. */
  isFirst: boolean;
  isUtf8: boolean;
}

/** Lines as `git blame` shows them, then the subject of each commit. */
export async function blamePage(repo: Repository, query: BlameQuery, request: PageRequest) {
  const { start_line: first = 1, end_line = Number.POSITIVE_INFINITY } = query;
  requireLineRange(first, end_line);
  const path = asPath(repo, query.path);
  const revision = query.revision ? [await resolveCommit(repo, query.revision)] : [];
  if (revision.length === 0) requireInWorkTree(repo, path);

  const last = Math.min(end_line, first + Math.ceil(request.budget.limit / MIN_LINE_CHARS) + 1);
  const longest = Math.min(MAX_LINE_CHARS, Math.floor(request.budget.limit / 5));
  return blame(repo, [`-L${first},${last}`, ...revision, '--', path], (output) =>
    paginate(blamedLines(output, longest), {
      ...request,
      continueAfter: ({ line }) => ({ start_line: line + 1 }),
      describe: ({ length }) => `lines ${first} to ${first + length - 1}`,
      render: (page) => render(page, isShallow(repo)),
    }),
  );
}

function render(
  { items, notice: partial }: { items: BlamedLine[]; notice?: string | undefined },
  shallow = false,
) {
  const commits = items.filter(({ isFirst }) => isFirst).map(({ commit }) => commit);
  const notice =
    lines(shallow && SHALLOW_NOTICE, items.some((item) => !item.isUtf8) && NOT_UTF8, partial) || undefined;
  const legend = commits.map(({ hash, subject }) => `${short(hash)} ${subject}`);
  const text =
    items.length > 0
      ? lines(items.map(showLine).join('\n'), '\nCommits:', ...legend, notice)
      : 'The file is empty.';
  return bothForms(text, { lines: items.map(fieldsOf), commits, notice });
}

type BlamePage = ReturnType<typeof render>;

async function blame(
  repo: Repository,
  args: string[],
  toPage: (output: Output) => Promise<BlamePage>,
): Promise<BlamePage> {
  try {
    return await repo.read(['blame', '--porcelain', '--no-textconv', ...args], toPage);
  } catch (error) {
    const output = error instanceof GitFailure ? error.message : '';
    if (output.includes('has only 0 lines')) return render({ items: [] });
    if (!BAD_IGNORE_LIST.test(output) || args[0] === NO_IGNORE_LIST) throw error;
    return blame(repo, [NO_IGNORE_LIST, ...args], toPage);
  }
}

const showLine = ({ line, text, commit: { hash, author, date } }: BlamedLine): string =>
  `${short(hash)} (${author} ${date} ${line}) ${text}`;

const fieldsOf = ({ line, commit, text }: BlamedLine) => ({ line, hash: commit.hash, text });

/** Git gives each line a header, then its commit's facts if they are new, then a tab and the text. */
async function* blamedLines(output: Output, longest: number): AsyncGenerator<BlamedLine> {
  const commits = new Map<string, BlamedLine['commit']>();
  let before: string[] = [];
  for await (const record of output.records(NEWLINE)) {
    const printed = decodeText(record);
    if (!printed.startsWith('\t')) {
      before.push(printed);
      continue;
    }
    if (printed.includes('\0')) {
      throw new UserError(
        'Git sees this file as binary, as it does UTF-16. git_log with its path has its history.',
      );
    }
    const [hash = '', , line] = (before[0] ?? '').split(' ');
    const isFirst = !commits.has(hash);
    const commit = commits.get(hash) ?? toCommit(hash, before, longest);
    commits.set(hash, commit);
    before = [];
    const text = excerpt(printed.slice(1).replace(/\r$/, ''), longest);
    yield { line: Number(line), text, commit, isFirst, isUtf8: isUtf8(record) };
  }
}

function toCommit(hash: string, facts: string[], longest: number): BlamedLine['commit'] {
  const fact = (name: string): string =>
    facts.find((line) => line.startsWith(`${name} `))?.slice(name.length + 1) ?? '';
  const zone = Number(fact('author-tz'));
  const minutes = Math.trunc(zone / 100) * 60 + (zone % 100);
  const onAuthorsClock = new Date((Number(fact('author-time')) + minutes * 60) * 1000);
  return {
    hash,
    author: fact('author'),
    date: onAuthorsClock.toJSON()?.slice(0, 10) ?? 'unknown',
    subject: /^0+$/.test(hash) ? 'Not committed yet' : excerpt(fact('summary'), longest),
  };
}
