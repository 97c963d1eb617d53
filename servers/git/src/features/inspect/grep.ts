import { join } from 'node:path';
import { decodeText, excerpt, isSecret, listSome, UserError } from '@plumbline-mcp/kit';
import { asPathspecs, asText } from '../../domain/access/arguments.ts';
import type { Repository } from '../../domain/access/repository.ts';
import { NEWLINE, NUL, type Output } from '../../domain/git/output.ts';
import { resolveCommit, short } from '../../domain/reading/head.ts';
import { anyCase } from '../../domain/reading/log.ts';
import { spellingNotice } from '../../domain/reading/path-notices.ts';
import { type PageRequest, pageOfRows, type Row, reserving } from '../../domain/results/pages.ts';
import { lines, showPath } from '../../domain/results/text.ts';

const MAX_LINE_CHARS = 500;

export interface GrepQuery {
  pattern: string;
  revision: string;
  paths?: string[] | undefined;
  regex?: boolean | undefined;
  ignore_case?: boolean | undefined;
}

/** The matching lines of a commit's text files, as `path:line:text`. */
export async function grepPage(repo: Repository, query: GrepQuery, request: PageRequest): Promise<string> {
  const { pattern, regex, ignore_case, paths } = query;
  if (asText('pattern', pattern).includes('\n'))
    throw new UserError('The pattern must be one line. Search for one of its lines.');
  const commit = await resolveCommit(repo, query.revision);
  const matching = regex
    ? ['-E', ...(ignore_case ? ['-i'] : []), '-e', pattern]
    : [...(ignore_case ? ['-E', '-e', anyCase(pattern)] : ['-F', '-e', pattern])];
  const options = ['-I', '-n', '-z', '--column', '--no-color', '--no-textconv', '--no-recurse-submodules'];
  const args = ['grep', ...options, ...matching, commit, '--', ...asPathspecs(repo, paths)];
  const named = new Set(paths?.map((path) => join(repo.folder, path)));
  const isHidden = (path: string) => !named.has(join(repo.root, path)) && isSecret(join(repo.root, path));
  // Named whether or not they match, which would tell what they hold.
  const secrets = (
    await repo.list(['ls-tree', '-r', '-z', '--name-only', commit, '--', ...asPathspecs(repo, paths)])
  ).filter(isHidden);
  const notice =
    secrets.length > 0 &&
    `Left out ${listSome(secrets.map(showPath))}, which may hold secrets: name one in paths to search it.`;
  const longest = Math.min(MAX_LINE_CHARS, Math.floor(request.budget.limit / 5));
  const listing = { query: [repo.root, query], noun: 'matches' };
  const page = await repo.read(
    args,
    (output) =>
      pageOfRows(
        matchesIn(output, commit, longest, new Set(secrets)),
        listing,
        reserving(request, notice ? `\n${notice}` : 0),
      ),
    {
      accept: (status) => status === 1,
    },
  );
  if (page) return lines(page, notice);
  return lines(
    `No text file at ${short(commit)} matches${regex ? '' : ' this literal text'}.`,
    await spellingNotice(repo, paths),
    notice,
  );
}

async function* matchesIn(
  output: Output,
  commit: string,
  longest: number,
  secrets: Set<string>,
): AsyncGenerator<Row> {
  for await (const name of output.records(NUL)) {
    const path = decodeText(name).slice(commit.length + 1);
    const [line, column] = [String(await output.record(NUL)), Number(String(await output.record(NUL)))];
    const bytes = (await output.record(NEWLINE)) ?? Buffer.alloc(0);
    if (secrets.has(path)) continue;
    const text = decodeText(bytes).replace(/\r$/, '');
    // A long line is shown from shortly before its match.
    const matchAt = text.length > longest ? decodeText(bytes.subarray(0, column - 1)).length : 0;
    const from = Math.max(0, matchAt - Math.floor(longest / 4));
    const shown = from > 0 ? `…${text.slice(from).replace(/^[\udc00-\udfff]/, '')}` : text;
    yield { key: `${path}:${line}`, text: `${showPath(path)}:${line}:${excerpt(shown, longest)}` };
  }
}
