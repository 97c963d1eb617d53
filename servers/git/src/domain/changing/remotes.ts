import { counted, excerpt, UserError } from '@plumbline-mcp/kit';
import { asRefName, asRevision } from '../access/arguments.ts';
import type { Repository } from '../access/repository.ts';
import { maskCredentials } from '../git/failure.ts';
import { NEWLINE } from '../git/output.ts';
import { findObject, readHead, requireNoOperation, short } from '../reading/head.ts';
import { lines } from '../results/text.ts';
import { type User, writeWithConsent } from './consent.ts';
import { runAndReport } from './operations.ts';

export const PULL_MODES = {
  'ff-only': ['--no-rebase', '--ff-only'],
  merge: ['--no-rebase', '--ff', '--no-edit'],
  rebase: ['--rebase', '--ff'],
};

interface Destination {
  remote?: string | undefined;
  branch?: string | undefined;
}

export function fetchRemote(repo: Repository, given: string | undefined, prune = false): Promise<string> {
  return repo.write(async (git) => {
    const tracking = await trackingOf(repo, (await readHead(repo)).branch);
    const remote = await chooseRemote(repo, given || tracking.remote);
    const said = await git.run(['fetch', ...(prune ? ['--prune'] : []), remote]);
    return lines(`Fetched from ${remote}.`, said || 'There was nothing new.');
  });
}

export function pull(
  repo: Repository,
  wanted: Destination & { mode: keyof typeof PULL_MODES },
): Promise<string> {
  return repo.write(async (git) => {
    await requireNoOperation(repo);
    const { branch: current } = await readHead(repo);
    const tracking = await trackingOf(repo, current);
    const remote = await chooseRemote(repo, wanted.remote || tracking.remote);
    const name = await branchName(repo, wanted.branch || current);
    const ref =
      !wanted.branch && remote === tracking.remote && tracking.ref ? tracking.ref : `refs/heads/${name}`;
    return runAndReport(repo, git, ['pull', ...PULL_MODES[wanted.mode], remote, ref]);
  });
}

export interface Pushing extends Destination {
  tag?: string | undefined;
  force_with_lease?: boolean | undefined;
}

export async function push(repo: Repository, wanted: Pushing, user: User): Promise<string> {
  const { tag, force_with_lease: forces } = wanted;
  if (tag && (wanted.branch || forces)) {
    throw new UserError(
      '"tag" cannot go with "branch" or "force_with_lease". Push the tag in a call of its own.',
    );
  }
  const loss = async (): Promise<string | undefined> => {
    if (!forces) return undefined;
    const { remote, source, target } = await planPush(repo, wanted);
    const theirs = `${remote}/${target.replace('refs/heads/', '')}`;
    const tip = await findObject(repo, `refs/remotes/${theirs}`);
    const lost = tip ? Number(await repo.ask(['rev-list', '--count', tip, `^${source}`, '--'])) : 0;
    return lost > 0 ? `force the push, taking ${counted(lost, 'commit')} off ${theirs}?` : undefined;
  };
  return writeWithConsent(repo, user, loss, async (git) => {
    const { remote, source, target, id, setsUpstream } = await planPush(repo, wanted);
    // A fetch renews a plain lease. The second flag also wants the remote's tip to have been in this branch.
    const force = forces ? ['--force-with-lease', '--force-if-includes'] : [];
    const said = await git.run([
      'push',
      ...force,
      ...(setsUpstream ? ['--set-upstream'] : []),
      remote,
      `${source}:${target}`,
    ]);
    return lines(`${target} on ${remote} is now at ${short(id)}.`, said);
  });
}

async function planPush(repo: Repository, wanted: Pushing) {
  const current = wanted.branch || (await readHead(repo)).branch;
  const name = wanted.tag ? await asRefName(repo, wanted.tag, 'tag name') : await branchName(repo, current);
  const source = `refs/${wanted.tag ? 'tags' : 'heads'}/${name}`;
  const id = await findObject(repo, source);
  if (!id)
    throw new UserError(
      `${source} does not exist here, or has no commits. git_branch and git_list show what does.`,
    );

  const tracking = await trackingOf(repo, wanted.tag ? current : name);
  const remote = await chooseRemote(repo, wanted.remote || tracking.pushRemote || tracking.remote);
  const pushesToUpstream = !wanted.tag && remote === tracking.remote && tracking.pushesToUpstream;
  const target = (pushesToUpstream && tracking.ref) || source;
  return { remote, source, target, id, setsUpstream: !wanted.tag && !tracking.ref };
}

async function branchName(repo: Repository, name: string | undefined): Promise<string> {
  if (name) return asRefName(repo, name, 'branch name');
  throw new UserError('HEAD is detached. Pass "branch", or switch to one with git_checkout.');
}

/** What the config says about where a branch comes from and goes to. */
async function trackingOf(repo: Repository, branch: string | undefined) {
  const entries = await repo.list(['config', '--list', '-z']);
  const config = new Map(entries.map((entry) => entry.split('\n', 2) as [string, string | undefined]));
  const ofBranch = (key: string) =>
    branch === undefined ? undefined : config.get(`branch.${branch}.${key}`);
  const [remote, ref] = [ofBranch('remote'), ofBranch('merge')];
  return {
    // A dot means that the branch follows another local one.
    remote: remote === '.' ? undefined : remote,
    ref: ref && /^refs\/[^:]+$/.test(ref) ? ref : undefined,
    pushRemote: ofBranch('pushremote') ?? config.get('remote.pushdefault'),
    pushesToUpstream: /^(upstream|tracking)$/.test(config.get('push.default') ?? ''),
  };
}

/** Only ever the name of a configured remote: a URL would let a caller choose where the data goes. */
async function chooseRemote(repo: Repository, wanted: string | undefined): Promise<string> {
  const names = await repo.list(['remote'], NEWLINE);
  const name = wanted || (names.length === 1 ? names[0] : 'origin');
  if (name && names.includes(name)) return asRevision(name, 'remote');
  if (names.length === 0) throw new UserError('This repository has no remote. Ask the user to add one.');
  throw new UserError(
    `'${excerpt(maskCredentials(name ?? ''))}' is not a configured remote. Pass one of ${names.join(', ')}.`,
  );
}
