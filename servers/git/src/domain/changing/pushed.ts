import { counted } from '@plumbline-mcp/kit';
import type { Repository } from '../access/repository.ts';
import { ignoreGitFailure } from '../git/failure.ts';

/** Warns if commits that HEAD had at `oldTip`, and has no longer, are on a remote. */
export async function pushedWarning(
  repo: Repository,
  oldTip: string | undefined,
): Promise<string | undefined> {
  if (!oldTip) return undefined;
  const count = (...others: string[]) =>
    repo.query(['rev-list', '--count', oldTip, '--not', 'HEAD', ...others, '--']).catch(ignoreGitFailure);
  const [removed, unpushed] = await Promise.all([count(), count('--remotes')]);
  const pushed = Number(removed) - Number(unpushed);
  if (!(pushed > 0)) return undefined;
  return (
    `Warning: this rewrote or removed ${counted(pushed, 'commit')} that had already been pushed. ` +
    'Others may have built on that; git_push will need "force_with_lease".'
  );
}
