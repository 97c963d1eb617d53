import { cutAtLine, encodeCursor, fitResult } from '@plumbline-mcp/kit';
import { asPath, asRevision, asText, isFolder, literal } from '../access/arguments.ts';
import type { Repository } from '../access/repository.ts';
import { GitFailure } from '../git/failure.ts';
import { NUL, type Output } from '../git/output.ts';
import { digest, type ListPage, noticeFor, type PageRequest, pageOf } from '../results/pages.ts';
import { bothForms, lines } from '../results/text.ts';
import { COMMIT_FORMAT, type Commit, parseCommit, showCommit } from './commit.ts';
import { dateOption } from './dates.ts';
import { findObject } from './head.ts';

const HEADING = 'Commit history:\n';
const LOG = ['log', '--no-color', '--no-textconv', '--no-ext-diff'];
const MESSAGE_CUT = '… [Message cut: git_show has all of it.]';

export interface LogQuery {
  max_count: number;
  revision?: string | undefined;
  path?: string | undefined;
  author?: string | undefined;
  message?: string | undefined;
  changed_text?: string | undefined;
  start_timestamp?: string | undefined;
  end_timestamp?: string | undefined;
}

const render = ({ items, nextCursor, notice }: ListPage<Commit>) =>
  bothForms(HEADING + lines(...items.map(showCommit), notice), { commits: items, nextCursor, notice });

export function logPage(repo: Repository, query: LogQuery, request: PageRequest) {
  return readLog(repo, query, request).catch(async (error) => {
    const lacksHead = error instanceof GitFailure && error.message.includes("bad revision 'HEAD'");
    if (lacksHead && !(await findObject(repo, 'HEAD'))) return render({ items: [] });
    throw error;
  });
}

async function readLog(repo: Repository, query: LogQuery, request: PageRequest) {
  const { max_count, revision, author, message, changed_text, start_timestamp, end_timestamp } = query;
  const range = asRevision(revision || 'HEAD');
  const path = query.path ? asPath(repo, query.path) : undefined;
  const filters = [
    author && `--author=${anyCase(asText('author', author))}`,
    message && `--grep=${anyCase(asText('message', message))}`,
    changed_text && `-S${asText('changed_text', changed_text)}`,
    start_timestamp && dateOption('start', start_timestamp),
    end_timestamp && dateOption('end', end_timestamp),
  ].flatMap((filter) => filter || []);
  const args = [...LOG, ...COMMIT_FORMAT, '--extended-regexp', ...filters];

  const listing = {
    query: [repo.root, range, path, author, message, changed_text, start_timestamp, end_timestamp],
    noun: 'commits',
    maxItems: max_count,
    keyOf: ({ hash }: Commit) => hash,
    render,
  };
  const toPage = (output: Output) => pageOf(commitsIn(output, request), listing, request);

  const follows = path !== undefined && !isFolder(repo, path);
  if (follows && filters.length > 0) {
    // Git misses a rename in a commit that a filter hides, so the file's history comes first.
    const { commits, names } = await historyOf(repo, range, path);
    if (commits.length === 0) return render({ items: [] });
    const input = `${commits.join('\n')}\n`;
    return repo.read([...args, '--no-walk=unsorted', '--stdin', '--', ...literal(names)], toPage, { input });
  }
  if (follows) args.push('--follow');
  else if (!request.cursor) args.push(`--max-count=${Math.min(max_count + 1, 1e9)}`);
  return repo.read([...args, range, '--', ...literal(path ? [path] : [])], toPage);
}

/** Each commit has its message cut, if need be, so that it fits a page of its own with the notice. */
async function* commitsIn(output: Output, request: PageRequest): AsyncGenerator<Commit> {
  const nextCursor = encodeCursor('', [digest(''), digest('')]);
  const notice = noticeFor(request, 'more commits follow', { cursor: nextCursor });
  for await (const record of output.records(NUL)) {
    const commit = parseCommit(record);
    const alone = await fitResult(request.budget, (room) => {
      const start = cutAtLine(room, commit.message);
      const message = start === commit.message ? start : start + MESSAGE_CUT;
      return render({ items: [{ ...commit, message }], nextCursor, notice });
    });
    yield* alone.structuredContent.commits;
  }
}

async function historyOf(repo: Repository, range: string, path: string) {
  const follow = [...LOG, '--follow', '--name-only', '-z', '--format=/%H', range, '--', ...literal([path])];
  const records = await repo.list(follow);
  // No path starts with a slash.
  const commits = records.filter((record) => record.startsWith('/')).map((record) => record.slice(1));
  const names = records.filter((record) => !record.startsWith('/')).map((name) => name.replace(/^\n/, ''));
  return { commits, names: [...new Set([path, ...names])] };
}

/** A pattern for plain text in any letter case. Git's own switch knows only ASCII, and would affect -S too. */
function anyCase(text: string): string {
  return text.replaceAll(/\p{L}|[\\^$.*+?()[{|]/gu, (character) => {
    if (!/\p{L}/u.test(character)) return `\\${character}`;
    return `(${[...new Set([character, character.toLowerCase(), character.toUpperCase()])].join('|')})`;
  });
}
