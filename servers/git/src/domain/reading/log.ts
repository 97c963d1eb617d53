import { cutAtLine, decodeText, encodeCursor, excerpt, fitResult, UserError } from '@plumbline-mcp/kit';
import { asPath, asRevision, asText, isFolder, literal } from '../access/arguments.ts';
import type { Repository } from '../access/repository.ts';
import { GitFailure } from '../git/failure.ts';
import { NUL, type Output } from '../git/output.ts';
import { digest, type ListPage, noticeFor, type PageRequest, pageOf } from '../results/pages.ts';
import { bothForms, lines } from '../results/text.ts';
import { COMMIT_FIELDS, COMMIT_OPTIONS, type Commit, parseCommit, showCommit } from './commit.ts';
import { dateOption } from './dates.ts';
import { statLines } from './diff.ts';
import { requireLineRange } from './file.ts';
import { findObject, isShallow, SHALLOW_NOTICE } from './head.ts';
import { spellingNotice } from './path-notices.ts';

const HEADING = 'Commit history:\n';
const LOG = ['log', '--no-color', '--no-textconv', '--no-ext-diff'];
const MESSAGE_CUT = '… [Message cut: git_show has all of it.]';

export interface LogQuery {
  max_count: number;
  revision?: string | undefined;
  paths?: string[] | undefined;
  start_line?: number | undefined;
  end_line?: number | undefined;
  first_parent?: boolean | undefined;
  no_merges?: boolean | undefined;
  author?: string | undefined;
  message?: string | undefined;
  changed_text?: string | undefined;
  start_timestamp?: string | undefined;
  end_timestamp?: string | undefined;
  oneline?: boolean | undefined;
  stat?: boolean | undefined;
  all?: boolean | undefined;
}

/** No path starts with a slash, so it tells a commit from the records of a stat. */
const formatFor = (all: boolean | undefined): string =>
  `--format=/%ct %h ${all ? '%D' : ''}%n${COMMIT_FIELDS}`;

interface Logged {
  commit: Commit;
  abbreviation: string;
}

function showOneLine({ commit: { message, refs, stat = [] }, abbreviation }: Logged): string {
  const subject = message.split(/\n\s*\n/, 1)[0]?.replaceAll(/\s*\n/g, ' ') ?? '';
  return lines(`${abbreviation}${refs ? ` (${refs})` : ''} ${excerpt(subject)}`, ...stat);
}

function renderer(oneline: boolean | undefined, caveat: string) {
  return ({ items, nextCursor, notice: partial }: ListPage<Logged>) => {
    const notice = lines(caveat, partial) || undefined;
    const commits = oneline ? [] : items.map(({ commit }) => commit);
    const log = oneline ? items.map(showOneLine).join('\n') : undefined;
    const text = oneline
      ? lines(log || 'No commits.', notice)
      : HEADING + lines(...commits.map(showCommit), notice);
    return bothForms(text, { commits, oneline: log, nextCursor, notice });
  };
}

type Render = ReturnType<typeof renderer>;

export async function logPage(repo: Repository, query: LogQuery, request: PageRequest) {
  const { changed_text, paths = [], stat } = query;
  const caveat = lines(
    Boolean(changed_text || paths.length || stat) && isShallow(repo) && SHALLOW_NOTICE,
    await spellingNotice(repo, paths),
  );
  const render = renderer(query.oneline, caveat);
  return readLog(repo, query, render, request).catch(async (error) => {
    const lacksHead = error instanceof GitFailure && error.message.includes("bad revision 'HEAD'");
    if (lacksHead && !(await findObject(repo, 'HEAD'))) return render({ items: [] });
    throw error;
  });
}

async function readLog(repo: Repository, query: LogQuery, render: Render, request: PageRequest) {
  const { max_count, revision, author, message, changed_text, start_timestamp, end_timestamp, stat, all } =
    query;
  if (all && revision) throw new UserError('"all" cannot go with "revision". Leave one out.');
  const range = all
    ? ['--exclude=refs/stash', '--exclude=refs/notes/*', '--all']
    : [asRevision(revision || 'HEAD')];
  const { start_line, end_line, first_parent, no_merges } = query;
  if (first_parent) range.unshift('--first-parent');
  const paths = [...new Set(query.paths?.map((given) => asPath(repo, given)))];
  const path = paths.length === 1 ? paths[0] : undefined;
  // --since stops at the first older commit, and a wrong clock can put one anywhere. Git 2.37 has a true filter.
  const since = start_timestamp ? await secondsOf(repo, dateOption('start', start_timestamp)) : 0;
  const filtersHere = since > 0 && !repo.hasGit(37);
  const filters = [
    author && `--author=${anyCase(asText('author', author))}`,
    message && `--grep=${anyCase(asText('message', message))}`,
    changed_text && `-S${asText('changed_text', changed_text)}`,
    since > 0 && !filtersHere && `--since-as-filter=@${since} +0000`,
    end_timestamp && dateOption('end', end_timestamp),
    no_merges && '--no-merges',
  ].flatMap((filter) => filter || []);
  const statOptions = stat ? ['--numstat', '--find-renames'] : [];
  const args = [...LOG, ...COMMIT_OPTIONS, formatFor(all), ...statOptions, '--extended-regexp', ...filters];

  const listing = {
    query: [
      repo.root,
      range.join(),
      paths,
      author,
      message,
      changed_text,
      start_timestamp,
      end_timestamp,
      start_line,
      end_line,
      no_merges,
    ],
    noun: 'commits',
    maxItems: max_count,
    keyOf: ({ commit }: Logged) => commit.hash,
    render,
  };
  const toPage = (output: Output) =>
    pageOf(fitted(commitsIn(output, since, stat), render, request), listing, request);

  const follows = path !== undefined && !isFolder(repo, path);
  if (start_line || end_line) {
    if (!follows) throw new UserError('"start_line" and "end_line" need one file as "path".');
    requireLineRange(start_line ?? 1, end_line ?? Number.POSITIVE_INFINITY);
    // As with renames, the lines' history comes first, and is then filtered.
    const trace = [
      ...LOG,
      '--no-patch',
      '--format=%H',
      `-L${start_line ?? 1},${end_line ?? ''}:${path}`,
      ...range,
    ];
    const input = await repo.query(trace);
    return input
      ? repo.read([...args, '--no-walk=unsorted', '--stdin'], toPage, { input })
      : render({ items: [] });
  }
  if (follows && filters.length > 0) {
    // Git misses a rename in a commit that a filter hides, so the file's history comes first.
    const { commits, names } = await historyOf(repo, range, path);
    if (commits.length === 0) return render({ items: [] });
    const input = `${commits.join('\n')}\n`;
    return repo.read([...args, '--no-walk=unsorted', '--stdin', '--', ...literal(names)], toPage, { input });
  }
  if (follows) args.push('--follow');
  else if (!request.cursor && !filtersHere) args.push(`--max-count=${Math.min(max_count + 1, 1e9)}`);
  return repo.read([...args, ...range, '--', ...literal(paths)], toPage);
}

async function secondsOf(repo: Repository, option: string): Promise<number> {
  const maxAge = option.startsWith('--max-age') ? option : await repo.query(['rev-parse', option]);
  return Number(maxAge.split('=')[1]);
}

async function* commitsIn(
  output: Output,
  since: number,
  withStat: boolean | undefined,
): AsyncGenerator<Logged> {
  for await (const record of output.records(NUL)) {
    const text = decodeText(record);
    const lineEnd = text.indexOf('\n');
    const [seconds, abbreviation = '', ...refs] = text.slice(1, lineEnd).split(' ');
    const statRecords: string[] = [];
    while (withStat && /^[^/]/.test((await output.peek(1)).toString('latin1'))) {
      statRecords.push(decodeText((await output.record(NUL)) ?? Buffer.alloc(0)));
    }
    if (Number(seconds) < since) continue;
    const stat = withStat ? statLines(statRecords) : undefined;
    yield {
      commit: { ...parseCommit(text.slice(lineEnd + 1)), refs: excerpt(refs.join(' ')) || undefined, stat },
      abbreviation,
    };
  }
}

/** Each commit has its message and stat cut, if need be, so that it fits a page of its own with the notice. */
async function* fitted(
  source: AsyncIterable<Logged>,
  render: Render,
  request: PageRequest,
): AsyncGenerator<Logged> {
  const nextCursor = encodeCursor('', [digest(''), digest('')]);
  const notice = noticeFor(request, 'more commits follow', { cursor: nextCursor });
  for await (const { commit, abbreviation } of source) {
    let item = { commit, abbreviation };
    await fitResult(request.budget, (room) => {
      const start = cutAtLine(room, commit.message);
      const message = start === commit.message ? start : start + MESSAGE_CUT;
      const isStatCut = commit.stat && commit.stat.join('\n').length > room.limit;
      const stat = isStatCut ? commit.stat?.slice(-1) : commit.stat;
      item = { commit: { ...commit, message, stat }, abbreviation };
      return render({ items: [item], nextCursor, notice });
    });
    yield item;
  }
}

async function historyOf(repo: Repository, range: string[], path: string) {
  const follow = [
    ...LOG,
    '--follow',
    '--name-only',
    '-z',
    '--format=/%H',
    ...range,
    '--',
    ...literal([path]),
  ];
  const records = await repo.list(follow);
  // No path starts with a slash.
  const commits = records.filter((record) => record.startsWith('/')).map((record) => record.slice(1));
  const names = records.filter((record) => !record.startsWith('/')).map((name) => name.replace(/^\n/, ''));
  return { commits, names: [...new Set([path, ...names])] };
}

/** A pattern for plain text in any letter case. Git's own switch knows only ASCII, and would affect -S too. */
export function anyCase(text: string): string {
  return text.replaceAll(/\p{L}|[\\^$.*+?()[{|]/gu, (character) => {
    if (!/\p{L}/u.test(character)) return `\\${character}`;
    return `(${[...new Set([character, character.toLowerCase(), character.toUpperCase()])].join('|')})`;
  });
}
