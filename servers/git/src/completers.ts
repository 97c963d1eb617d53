import { type Completer, UserError } from '@plumbline-mcp/kit';
import type { Dependencies } from './dependencies.ts';
import { matching, suggestPaths, suggestRefs } from './domain/reading/suggestions.ts';

export const completeRepository: Completer<Dependencies> = (typed, { repositories }) =>
  matching(repositories.known(), typed);

export const completeRef: Completer<Dependencies> = (typed, { repositories }, ctx) =>
  repositories
    .open(ctx.arguments.repo_path, ctx)
    .then((repo) => suggestRefs(repo, typed))
    .catch(nothingToSuggest);

export const completePath: Completer<Dependencies> = (typed, { repositories }, ctx) =>
  repositories
    .open(ctx.arguments.repo_path, ctx)
    .then((repo) => suggestPaths(repo, ctx.arguments.revision || 'HEAD', typed))
    .catch(nothingToSuggest);

/** Half-typed fields are often wrong, and that is no reason to show an error. */
function nothingToSuggest(error: unknown): string[] {
  if (error instanceof UserError) return [];
  throw error;
}
