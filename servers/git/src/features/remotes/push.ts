import { counted, UserError } from '@plumbline-mcp/kit';
import { asRefName } from '../../domain/access/arguments.ts';
import { requireExactRef } from '../../domain/access/letter-case.ts';
import type { Repository } from '../../domain/access/repository.ts';
import { changeWithConsent, refuseUnused, type User } from '../../domain/changing/step.ts';
import { cleanOutput, GitFailure } from '../../domain/git/failure.ts';
import { NEWLINE } from '../../domain/git/output.ts';
import { findObject, readHead, short } from '../../domain/reading/head.ts';
import { lines } from '../../domain/results/text.ts';
import { branchName, chooseRemote, trackingOf } from './remote-config.ts';

export interface Pushing {
  remote?: string | undefined;
  branch?: string | undefined;
  tag?: string | undefined;
  force_with_lease?: boolean | undefined;
}

const REWRITTEN =
  'This branch had the remote commits and rewrote them, so a pull would bring them back. If that was meant, pass "force_with_lease": true.';

const remoteTip = (repo: Repository, remote: string, target: string): Promise<string | undefined> =>
  findObject(repo, target.replace(/^(refs\/heads\/)?/, `refs/remotes/${remote}/`));

export async function push(repo: Repository, wanted: Pushing, user: User): Promise<string> {
  const { tag, force_with_lease: forces } = wanted;
  if (tag && (wanted.branch || forces)) {
    throw new UserError(
      '"tag" cannot go with "branch" or "force_with_lease". Push the tag in a call of its own.',
    );
  }
  const loss = async (): Promise<string | undefined> => {
    if (!forces) return undefined;
    const { remote, source, targets } = await planPush(repo, wanted);
    const tips = (await Promise.all(targets.map((target) => remoteTip(repo, remote, target)))).flatMap(
      (tip) => tip ?? [],
    );
    const lost = Number(await repo.query(['rev-list', '--count', ...tips, `^${source}`, '--']));
    const theirs = targets.map((target) => `${remote}/${target.replace('refs/heads/', '')}`).join(' and ');
    return lost > 0 ? `force the push, taking ${counted(lost, 'commit')} off ${theirs}?` : undefined;
  };
  return changeWithConsent(repo, 'push', user, loss, async (git) => {
    const { remote, source, targets, id, setsUpstream } = await planPush(repo, wanted);
    git.setSummary(`push ${targets.join(' ')} to ${remote}`);
    const { succeeded, messages } = await git.attempt(
      [
        'push',
        // A fetch renews a plain lease. The second flag also wants the remote's tip to have been in this branch.
        ...(forces ? ['--force-with-lease', '--force-if-includes'] : []),
        ...(setsUpstream ? ['--set-upstream'] : []),
        remote,
        ...targets.map((target) => `${source}:${target}`),
      ],
      { writes: 'refs' },
    );
    if (!succeeded) {
      const tip =
        messages.includes('(non-fast-forward)') && (await remoteTip(repo, remote, targets[0] ?? source));
      throw new GitFailure(
        'push',
        messages,
        tip && (await onceHad(repo, source, tip)) ? REWRITTEN : undefined,
      );
    }
    git.effects.pushed = true;
    return lines(
      ...targets.map((target) => `${target} on ${remote} is now at ${short(id)}.`),
      cleanOutput(messages),
    );
  });
}

async function onceHad(repo: Repository, branch: string, commit: string): Promise<boolean> {
  const earlier = await repo.list(['rev-list', '--walk-reflogs', branch, '--'], NEWLINE);
  const input = [commit, ...earlier.map((id) => `^${id}`), ''].join('\n');
  return (await repo.query(['rev-list', '--count', '--stdin'], { input })) === '0';
}

async function planPush(repo: Repository, wanted: Pushing) {
  const { branch: current } = await readHead(repo);
  const name = wanted.tag ? asRefName(wanted.tag, 'tag name') : branchName(wanted.branch || current);
  await requireExactRef(repo, name, wanted.tag ? 'tags' : 'heads');
  const source = `refs/${wanted.tag ? 'tags' : 'heads'}/${name}`;
  const id = await findObject(repo, source);
  if (!id)
    throw new UserError(
      `${source} does not exist here, or has no commits. git_branch and git_list show what does.`,
    );

  const tracking = await trackingOf(repo, wanted.tag ? current : name);
  const remote = await chooseRemote(repo, wanted.remote || tracking.pushRemote || tracking.remote);
  const refspecs = tracking.pushRefspecs(remote);
  const names = [source, name, ...(!wanted.tag && name === current ? ['HEAD', '@'] : [])];
  const mapped = refspecs.flatMap((refspec) => destinationOf(refspec, names) ?? []);
  const isExcluded = refspecs.some(
    (refspec) => refspec.startsWith('^') && destinationOf(refspec.slice(1), names),
  );
  if (isExcluded || (refspecs.length > 0 && mapped.length === 0 && !wanted.branch && !wanted.tag)) {
    const advice = isExcluded
      ? 'Ask the user where it should go.'
      : 'To push it under its own name, pass "branch".';
    throw new UserError(
      `Nothing was pushed: remote.${remote}.push (${refspecs.join(', ')}) leaves out ${source}. ${advice}`,
    );
  }
  const hasUpstreamThere = !wanted.tag && remote === tracking.remote;
  const fallback = (hasUpstreamThere && tracking.pushesToUpstream && tracking.ref) || source;
  const targets = mapped.length > 0 ? [...new Set(mapped)] : [fallback];
  // A branch made from origin/main tracks main, until it has a namesake there.
  const needsUpstream = !tracking.ref || (hasUpstreamThere && tracking.ref !== source);
  return {
    remote,
    source,
    targets,
    id,
    setsUpstream: !wanted.tag && needsUpstream && targets.join() === source,
  };
}

/** Where a refspec sends a ref, given its full name and then its other names. A leading + is not honoured. */
function destinationOf(refspec: string, names: string[]): string | undefined {
  const [source = ''] = names;
  const [from = '', to] = refspec.replace(/^\+/, '').split(':');
  if (from === '') return to === '' ? source : undefined;
  const [prefix = '', suffix] = from.split('*');
  if (suffix === undefined)
    return names.includes(from) || `refs/${from}` === source ? to || source : undefined;
  if (!source.startsWith(prefix) || !source.endsWith(suffix)) return undefined;
  return (to || from).replace('*', () => source.slice(prefix.length, source.length - suffix.length));
}

/** Deletes only what the last fetch saw, so that nobody's newer commits go with it. */
export async function deleteRemoteBranch(repo: Repository, wanted: Pushing, user: User): Promise<string> {
  refuseUnused('"delete"', { tag: wanted.tag });
  if (!wanted.branch) throw new UserError('"delete" needs "branch": the name of the branch on the remote.');
  const name = asRefName(wanted.branch, 'branch name');
  await requireExactRef(repo, name, 'remotes');
  const tracking = await trackingOf(repo, name);
  const remote = await chooseRemote(repo, wanted.remote || tracking.pushRemote || tracking.remote);
  const ref = `refs/heads/${name}`;
  const tip = await remoteTip(repo, remote, ref);
  if (!tip)
    throw new UserError(
      `There is no branch ${remote}/${name} here. Call git_fetch; git_branch lists the remote branches.`,
    );
  const loss = async () => `delete branch '${name}' on ${remote}, for everyone?`;
  return changeWithConsent(repo, `push: delete ${name} on ${remote}`, user, loss, async (git) => {
    const output = await git.run(['push', `--force-with-lease=${ref}:${tip}`, remote, `:${ref}`], {
      writes: 'refs',
    });
    git.effects.pushed = true;
    return lines(
      `Deleted branch '${name}' on ${remote} (was ${short(tip)}). git_create_branch from there and git_push bring it back.`,
      output,
    );
  });
}
