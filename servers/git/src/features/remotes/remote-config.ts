import { excerpt, UserError } from '@plumbline-mcp/kit';
import { asRefName, asRevision } from '../../domain/access/arguments.ts';
import type { Repository } from '../../domain/access/repository.ts';
import type { User } from '../../domain/changing/step.ts';
import { maskCredentials } from '../../domain/git/failure.ts';
import { NEWLINE } from '../../domain/git/output.ts';

export function branchName(name: string | undefined): string {
  if (name) return asRefName(name, 'branch name');
  throw new UserError('HEAD is detached. Pass "branch", or switch to one with git_checkout.');
}

/** What the config says about where a branch comes from and goes to. */
export async function trackingOf(repo: Repository, branch: string | undefined) {
  const entries = (await repo.list(['config', '--list', '-z'])).map(
    (entry) => entry.split('\n', 2) as [string, string | undefined],
  );
  const config = new Map(entries);
  const ofBranch = (key: string) =>
    branch === undefined ? undefined : config.get(`branch.${branch}.${key}`);
  const [remote, ref] = [ofBranch('remote'), ofBranch('merge')];
  return {
    // A dot means that the branch follows another local one.
    remote: remote === '.' ? undefined : remote,
    ref: ref && /^refs\/[^:]+$/.test(ref) ? ref : undefined,
    pushRemote: ofBranch('pushremote') ?? config.get('remote.pushdefault'),
    pushRefspecs: (name: string) =>
      entries.flatMap(([key, value]) => (key === `remote.${name}.push` && value ? [value] : [])),
    pushesToUpstream: /^(upstream|tracking)$/.test(config.get('push.default') ?? ''),
  };
}

/** Only ever the name of a configured remote: a URL would let a caller choose where the data goes. */
export async function chooseRemote(repo: Repository, wanted: string | undefined): Promise<string> {
  const names = await repo.list(['remote'], NEWLINE);
  const name = wanted || (names.length === 1 ? names[0] : 'origin');
  if (name && names.includes(name)) return asRevision(name, 'remote');
  if (names.length === 0)
    throw new UserError('This repository has no remote. git_fetch with "remote" and "url" adds one.');
  throw new UserError(
    `'${excerpt(maskCredentials(name ?? ''))}' is not a configured remote. Pass one of ${names.join(', ')}.`,
  );
}

/** The remote to add, if it is not there yet. Only the user may name a new place for data to go. */
export async function approveRemote(repo: Repository, given: string | undefined, url: string, user: User) {
  if (!given) throw new UserError('Nothing was changed: "url" needs "remote", the name to give it.');
  const name = asRefName(given, 'remote');
  const known = await repo.query(['config', '--default=', '--get', `remote.${name}.url`]);
  if (known === url) return undefined;
  if (known)
    throw new UserError(`Nothing was changed: the remote '${name}' has another address. Choose a new name.`);
  if (!user.clientCan.elicit) {
    throw new UserError(
      `Nothing was changed: a new remote needs the user's consent, and this client cannot ask for it. Ask the user to run git remote add for '${name}'.`,
    );
  }
  // Masked credentials could hide the true host.
  const host = URL.canParse(url) && new URL(url).host;
  await user.requireConfirmation(
    `In ${repo.root}: add the remote '${name}' at ${maskCredentials(url)}${host ? ` (host ${host})` : ''}? Commits can then be fetched from it and pushed to it.`,
  );
  return { name, url };
}
