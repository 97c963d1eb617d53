import { basename } from 'node:path';
import { asPage, defineResource, type Resource, type StopWatching, UserError } from '@plumbline-mcp/kit';
import type { Repository } from '../../domain/access/repository.ts';
import { BinaryFile, filePage, findFile, readBytes } from '../../domain/reading/file.ts';
import { resolveCommit } from '../../domain/reading/head.ts';
import { showPage } from '../../domain/reading/show.ts';
import { statusPage } from '../../domain/reading/status-page.ts';
import { completePath, completeRef, completeRepository } from './completers.ts';
import type { Watching } from './watchers.ts';

const MAX_BLOB_BYTES = 4 * 1024 * 1024;

export const statusResource: Resource<Watching> = defineResource(
  'git:///{repo_path}/status',
  {
    name: 'status',
    title: 'Repository status',
    description: 'The branch and the uncommitted changes. Updates when HEAD, the index or a ref moves.',
    mimeType: 'text/plain',
    complete: { repo_path: completeRepository },
    list: ({ after = '', limit }, { repositories }) =>
      repositories
        .known()
        .map((root) => ({
          uri: `git:///${encodeURIComponent(root)}/status`,
          name: 'status',
          title: `Status of ${basename(root)}`,
          mimeType: 'text/plain',
        }))
        .filter(({ uri }) => uri > after)
        .sort((a, b) => (a.uri < b.uri ? -1 : 1))
        .slice(0, limit),
    watch: async ({ repo_path }, { repositories, watchers }, changed) =>
      watchers.add((await repositories.open(repo_path)).layout, changed),
  },
  async ({ repo_path }, { repositories }, ctx) => {
    const request = { budget: ctx.budget, tool: 'git_status', toolArguments: { repo_path } };
    const { content } = await statusPage(await repositories.open(repo_path, ctx), undefined, request);
    return { text: content[0].text };
  },
);

export const commitResource: Resource<Watching> = defineResource(
  'git:///{repo_path}/commit/{+revision}',
  {
    name: 'commit',
    title: 'Commit',
    description: 'A commit with its changes. Updates when the revision comes to name another commit.',
    mimeType: 'text/plain',
    complete: { repo_path: completeRepository, revision: completeRef },
    watch: ({ repo_path, revision }, dependencies, changed) =>
      watchId(dependencies, repo_path, (repo) => resolveCommit(repo, revision), changed),
  },
  async ({ repo_path, revision }, { repositories }, ctx) => {
    const request = { budget: ctx.budget, tool: 'git_show', toolArguments: { repo_path, revision } };
    return asPage({ text: await showPage(await repositories.open(repo_path, ctx), revision, {}, request) });
  },
);

export const fileResource: Resource<Watching> = defineResource(
  'git:///{repo_path}/file/{revision}/{+path}',
  {
    name: 'file',
    title: 'File at a revision',
    description: 'A file as a revision has it. Updates when that revision comes to hold other content.',
    complete: { repo_path: completeRepository, revision: completeRef, path: completePath },
    watch: ({ repo_path, ...query }, dependencies, changed) =>
      watchId(dependencies, repo_path, async (repo) => (await findFile(repo, query)).id, changed),
  },
  async ({ repo_path, revision, path }, { repositories }, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    const request = {
      budget: ctx.budget,
      tool: 'git_show_file',
      toolArguments: { repo_path, revision, path },
    };
    try {
      return asPage({ text: await filePage(repo, { revision, path }, request), mimeType: 'text/plain' });
    } catch (error) {
      if (!(error instanceof BinaryFile)) throw error;
      if (error.object.size > MAX_BLOB_BYTES) {
        throw new UserError(
          `${path} is binary and over 4 MiB, the most that a resource holds. Use git itself.`,
        );
      }
      const bytes = await readBytes(repo, error.object);
      return { blob: bytes.toString('base64'), mimeType: 'application/octet-stream' };
    }
  },
);

/** Calls `changed` only when an address comes to stand for another object, or for none. */
async function watchId(
  { repositories, watchers }: Watching,
  repoPath: string,
  idIn: (repo: Repository) => Promise<string>,
  changed: () => void,
): Promise<StopWatching> {
  const repo = await repositories.open(repoPath);
  let known: Promise<string | undefined> = Promise.resolve(await idIn(repo));
  const compare = (): void => {
    known = known.then(async (before) => {
      const now = await repositories
        .open(repoPath)
        .then(idIn)
        .catch(() => undefined);
      if (now !== before) changed();
      return now;
    });
  };
  return watchers.add(repo.layout, compare);
}
