import { type CallContext, UserError } from '@plumbline-mcp/kit';
import type { Repository, Writer } from '../access/repository.ts';

export type User = Pick<CallContext, 'clientCan' | 'requireConfirmation'>;

/**
 * A write that may lose work. `loss` says what would go, if anything, and throws if the caller has not asked
 * for that. The user is asked outside the queue, so the answer counts only if the loss is still the same inside.
 */
export async function writeWithConsent<Result>(
  repo: Repository,
  user: User,
  loss: () => Promise<string | undefined>,
  work: (git: Writer) => Promise<Result>,
): Promise<Result> {
  const mayAsk = user.clientCan.elicit;
  const agreed = mayAsk ? await loss() : undefined;
  if (agreed !== undefined) await user.requireConfirmation(`In ${repo.root}: ${agreed}`);
  return repo.write(async (git) => {
    const now = await loss();
    if (mayAsk && now !== undefined && now !== agreed) {
      throw new UserError(
        'The repository changed meanwhile, so nothing was done. Look again, then call again.',
      );
    }
    return work(git);
  });
}
