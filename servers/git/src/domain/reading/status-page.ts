import { counted } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { asPathspecs } from '../access/arguments.ts';
import type { Repository } from '../access/repository.ts';
import { type ListPage, type PageRequest, pageOf } from '../results/pages.ts';
import { bothForms, lines, showPath } from '../results/text.ts';
import { inProgress, rebaseProgress, short } from './head.ts';
import { spellingNotice } from './path-notices.ts';
import { AREAS, type Area, type Entry, readStatus, type Status } from './status.ts';

const changes = z.array(z.object({ path: z.string(), change: z.string(), from: z.string().optional() }));

export const statusSchema = z.object({
  branch: z.string().optional(),
  commit: z.string().optional(),
  detached: z.boolean(),
  upstream: z.string().optional(),
  ahead: z.int().optional(),
  behind: z.int().optional(),
  operation: z.string().optional(),
  clean: z.boolean(),
  staged: changes,
  conflicts: changes,
  unstaged: changes,
  untracked: z.array(z.string()),
  nextCursor: z.string().optional(),
  notice: z.string().optional(),
});

const TITLES: Record<Area, string> = {
  staged: 'Changes to be committed:',
  conflicts: 'Unmerged paths:',
  unstaged: 'Changes not staged for commit:',
  untracked: 'Untracked files:',
};

/** The status in the words of `git status`, and as fields. */
export async function statusPage(repo: Repository, paths: string[] | undefined, request: PageRequest) {
  const pathspecs = asPathspecs(repo, paths);
  const status = await readStatus(repo, pathspecs);
  const { entries, ...facts } = status;
  const patterns = await spellingNotice(repo, paths);
  const progress = status.operation === 'rebase' ? rebaseProgress(repo) : undefined;
  const opening = `Repository status:\n${describeBranch(status, progress)}`;
  const closing = repo.layout.isBare
    ? 'bare repository: there is no work tree'
    : lines(summaryLine(status, pathspecs), patterns);
  const render = ({ items, nextCursor, notice }: ListPage<Entry>) => {
    const inArea = (area: Area): Entry[] => items.filter((entry) => entry.area === area);
    const sections = AREAS.filter((area) => inArea(area).length > 0).map(
      (area) => `${[TITLES[area], ...inArea(area).map(showEntry)].join('\n\t')}\n`,
    );
    const fieldsOf = (area: Area) => inArea(area).map(({ path, change, from }) => ({ path, change, from }));
    return bothForms(lines(opening, ...sections, closing, notice).trimEnd(), {
      ...facts,
      detached: facts.branch === undefined,
      clean: entries.length === 0,
      staged: fieldsOf('staged'),
      conflicts: fieldsOf('conflicts'),
      unstaged: fieldsOf('unstaged'),
      untracked: inArea('untracked').map(({ path }) => path),
      nextCursor,
      notice: lines(progress, patterns, notice) || undefined,
    });
  };
  const listing = { query: [repo.root, 'status', pathspecs], noun: 'entries', total: entries.length, render };
  return pageOf(entries, { ...listing, keyOf: ({ area, path }) => `${area} ${path}` }, request);
}

export function showEntry({ area, change, path, from }: Entry): string {
  if (area === 'untracked') return showPath(path);
  const label = `${change}:`.padEnd(area === 'conflicts' ? 17 : 12);
  return `${label}${from === undefined ? '' : `${showPath(from)} -> `}${showPath(path)}`;
}

function describeBranch(status: Status, progress: string | undefined): string {
  const { branch, commit, upstream, operation } = status;
  return lines(
    branch === undefined ? `HEAD detached at ${short(commit ?? '')}` : `On branch ${branch}`,
    commit === undefined ? '\nNo commits yet\n' : upstream && `${describeUpstream(status)}\n`,
    progress,
    operation && `${inProgress(operation)}\n`,
  );
}

function describeUpstream({ upstream, ahead, behind }: Status): string {
  if (ahead === undefined) return `Your branch is based on '${upstream}', but the upstream is gone.`;
  if (ahead && behind) {
    return `Your branch and '${upstream}' have diverged,\nand have ${ahead} and ${behind} different commits each, respectively.`;
  }
  if (ahead) return `Your branch is ahead of '${upstream}' by ${counted(ahead, 'commit')}.`;
  if (!behind) return `Your branch is up to date with '${upstream}'.`;
  return `Your branch is behind '${upstream}' by ${counted(behind, 'commit')}, and can be fast-forwarded.`;
}

function summaryLine({ entries, commit, operation }: Status, pathspecs: string[]): string {
  const has = (area: Area): boolean => entries.some((entry) => entry.area === area);
  if (pathspecs.length > 0) return entries.length > 0 ? '' : 'no changes in these paths';
  if (has('staged') || operation === 'merge') return '';
  if (has('unstaged') || has('conflicts')) return 'no changes added to commit';
  if (has('untracked')) return 'nothing added to commit but untracked files present';
  return commit ? 'nothing to commit, working tree clean' : 'nothing to commit';
}
