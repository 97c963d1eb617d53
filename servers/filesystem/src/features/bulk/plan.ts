// The first half of replace_in_files, on a worker thread: grep finds the files, and each one's new content is worked
// out in memory. Nothing is written here, so any refusal leaves every file as it was.
import { accessSync, constants } from 'node:fs';
import { relative } from 'node:path';
import { type CallContext, excerpt, Pace, type SafePath, type Sandbox, UserError } from '@plumbline-mcp/kit';
import type { Rewrite } from '../../domain/change/in-place.ts';
import { changeText } from '../../domain/edit/apply.ts';
import { MAX_EDITED_BYTES } from '../../domain/edit/match.ts';
import { withAdvice } from '../../domain/errors.ts';
import { readWhole, withFile } from '../../domain/open-file.ts';
import { formatSize, MEBIBYTE } from '../../domain/sizes.ts';
import { someOf } from '../../domain/walk/skipped.ts';
import { candidatesIn } from '../grep/candidates.ts';
import { grep, type Searchers } from '../grep/grep.ts';
import { patternHints } from '../grep/hints.ts';
import type { Query } from '../grep/job.ts';
import type { GrepPosition } from '../grep/page.ts';
import { compileSubstitution, linesOf, type Substitution } from './matcher.ts';

const MAX_FILES = 20_000;
const MAX_TOTAL_BYTES = 256 * MEBIBYTE;

const DOCUMENT_NAME = /\.(pdf|doc[xm]?|xls[xm]?|pptx?|od[tsp]|epub)$/i;
const IGNORED_ADVICE = 'give one as path to change it';

type Scope = { sandbox: Sandbox; searchers: Searchers };

export interface ReplaceRequest extends Substitution {
  root: SafePath;
  glob: string | undefined;
}

export interface Replaced extends Rewrite {
  /** The same for hard links to one file. */
  identity: string;
  count: number;
  /** The first replacement, in its line. */
  example: string;
}

export interface ReplacePlan {
  rewrites: Replaced[];
  notices: string[];
}

export async function planReplacements(
  request: ReplaceRequest,
  scope: Scope,
  ctx: CallContext,
): Promise<ReplacePlan> {
  const pace = new Pace(ctx);
  const find = compileSubstitution(request);
  const { paths, notices, hints } = await filesToChange(request, scope, ctx);
  const rewrites = new Map<string, Replaced>();
  let total = 0;
  for (const path of paths) {
    const rewrite = await rewriteOf(path, find, scope).catch((cause) => {
      const error = withAdvice(cause);
      if (!(error instanceof UserError)) throw error;
      throw new UserError(
        `No file was changed, because of ${path}: ${error.message}\nLeave that file out with glob, and change it with edit_file.`,
      );
    });
    if (!rewrite) continue;
    rewrites.set(rewrite.identity, rewrite);
    total += rewrite.after.length;
    if (total > MAX_TOTAL_BYTES) throw tooMuch(`${formatSize(MAX_TOTAL_BYTES)} of files`);
    if (pace.isDue) await pace.rest(rewrites.size);
  }
  return { rewrites: [...rewrites.values()], notices: rewrites.size > 0 ? notices : [...notices, ...hints] };
}

const tooMuch = (what: string): UserError =>
  new UserError(
    `More than ${what} match, which is the limit, so no file was changed. Narrow it with path or glob.`,
  );

async function filesToChange(request: ReplaceRequest, { sandbox, searchers }: Scope, ctx: CallContext) {
  const { root, glob, regex, ignoreCase } = request;
  const pattern = linesOf(request).reduce((a, b) => (b.length > a.length ? b : a));
  const query: Query = { pattern, regex, ignoreCase, context: 0, mode: 'files' };
  const budget = { ...ctx.budget, limit: Infinity };
  const paths: SafePath[] = [];
  const documents: string[] = [];
  const skipped: string[] = [];
  for (let from: GrepPosition | undefined; ; ) {
    const candidates = candidatesIn(sandbox, root, { glob, respectGitignore: true }, from);
    const page = await grep(
      searchers,
      { query: { ...query, limit: MAX_FILES + 1 }, from, ...candidates, budget },
      new Pace(ctx),
    );
    if (paths.push(...page.rows.map(({ path }) => path)) > MAX_FILES) throw tooMuch(`${MAX_FILES} files`);
    const unreadable = [...page.unreadable, ...candidates.unreadable.map((path) => relative(root, path))];
    if (unreadable.length > 0) {
      const names = someOf(unreadable, 'file or directory', 'files or directories');
      skipped.push(`Could not read ${names}, so nothing was replaced there.`);
    }
    skipped.push(...candidates.leftOut(page.keys));
    documents.push(...page.binary.filter((name) => DOCUMENT_NAME.test(name)));
    from = page.next;
    if (from) continue;
    if (documents.length > 0)
      skipped.push(`Skipped ${someOf(documents, 'document')}, which cannot be edited.`);
    return {
      paths,
      notices: skipped,
      hints: [...candidates.explain(IGNORED_ADVICE), ...patternHints(query)],
    };
  }
}

async function rewriteOf(
  path: SafePath,
  find: ReturnType<typeof compileSubstitution>,
  { sandbox }: Scope,
): Promise<Replaced | undefined> {
  const { stats, before } = await withFile(
    path,
    async (file) => ({
      stats: file.stats,
      before: await readWhole(file, MAX_EDITED_BYTES, 'It cannot be edited.'),
    }),
    true,
  );
  let count = 0;
  let example = '';
  const { bytes } = await changeText(path, before, undefined, (draft) => {
    const replacements = find(draft.text);
    count = replacements.length;
    draft.apply(replacements);
    const start = replacements[0]?.start ?? 0;
    const lineStart = start === 0 ? 0 : draft.text.lastIndexOf('\n', start - 1) + 1;
    example = excerpt(
      draft.text
        .slice(Math.max(lineStart, start - 60), start + 200)
        .split('\n', 1)[0]
        ?.trim() ?? '',
      120,
    );
  });
  if (bytes.equals(before)) return undefined;
  sandbox.resolve(path, 'write');
  accessSync(path, constants.W_OK);
  const identity = stats.nlink > 1 ? `${stats.dev}:${stats.ino}` : path;
  return { path, inode: stats.ino, start: 0, before, after: bytes, identity, count, example };
}
