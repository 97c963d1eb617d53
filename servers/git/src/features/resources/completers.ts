import { type Completer, UserError } from '@plumbline-mcp/kit';
import { matching, suggestPaths, suggestRefs } from './suggestions.ts';
import type { Watching } from './watchers.ts';

export const completeRepository: Completer<Watching> = (typed, { repositories }) =>
  matching(repositories.known(), typed);

export const completeRef: Completer<Watching> = (typed, { repositories }, ctx) =>
  repositories
    .open(ctx.arguments.repo_path, ctx)
    .then((repo) => suggestRefs(repo, typed))
    .catch(nothingToSuggest);

export const completePath: Completer<Watching> = (typed, { repositories }, ctx) =>
  repositories
    .open(ctx.arguments.repo_path, ctx)
    .then((repo) => suggestPaths(repo, ctx.arguments.revision || 'HEAD', typed))
    .catch(nothingToSuggest);

/** Half-typed fields are often wrong, and that is no reason to show an error. */
function nothingToSuggest(error: unknown): string[] {
  if (error instanceof UserError) return [];
  throw error;
}
