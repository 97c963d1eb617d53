import { type CallContext, errorCode, messageOf, UserError } from '@plumbline-mcp/kit';
import type { Repository } from '../access/repository.ts';
import { GitFailure } from '../git/failure.ts';
import type { ChangeOptions, Outcome } from '../git/runner.ts';
import type { Incoming } from '../guard/disk.ts';
import { bytesOf, type RawPath } from '../guard/disk.ts';
import { type GuardOptions, guard } from '../guard/guard.ts';
import type { Claim, Effects, Writes } from './recording.ts';

// Every changing call is one step: it waits its turn, is recorded for undo, and passes the guard before it writes the
// work tree. Never ask the client anything inside a step, since the other writes wait for it.

type StepOptions = ChangeOptions & { writes: Writes };

export interface StepWriter {
  /** Says what the commands change: before the first of them, and again as more becomes known. */
  claim(claim: Claim): void;
  /** Returns what git printed, and throws if it failed. */
  run(args: string[], options: StepOptions): Promise<string>;
  attempt(args: string[], options: StepOptions): Promise<Outcome>;
  /** Must come before a command that writes the work tree. From then on the call cannot be cancelled. */
  guard(incoming: Incoming[], options?: GuardOptions & { alsoRecord?: RawPath[] }): Promise<void>;
  /** Records the index now, for a step whose first command leaves it alone. */
  recordIndex(): Promise<void>;
  setSummary(summary: string): void;
  effects: Effects;
}

/** Ends a step before it has changed anything, for work that must be done outside the queue. It then starts again. */
export class Postponed extends Error {
  readonly first: () => Promise<void>;

  constructor(first: () => Promise<void>) {
    super('Something else must be done first.');
    this.first = first;
  }
}

export async function change<Result>(
  repo: Repository,
  summary: string,
  work: (git: StepWriter) => Promise<Result>,
): Promise<Result> {
  try {
    return await runStep(repo, summary, work);
  } catch (error) {
    if (!(error instanceof Postponed)) throw error;
    await error.first();
    return change(repo, summary, work);
  }
}

function runStep<Result>(repo: Repository, summary: string, work: (git: StepWriter) => Promise<Result>) {
  return repo.write(async (writer) => {
    const recorder = await repo.startRecording(summary);
    let isGuarded = false;
    const prepare = async (args: string[], { writes }: StepOptions): Promise<void> => {
      if (writes === 'workTree' && !isGuarded) throw new Error(`git ${args[0]} skipped the guard.`);
      await recorder?.record(writes);
    };
    try {
      return await work({
        run: (args, options) => prepare(args, options).then(() => writer.run(args, options)),
        attempt: (args, options) => prepare(args, options).then(() => writer.attempt(args, options)),
        async guard(incoming, options = {}) {
          repo.requireWorkTree();
          const unapproved = repo.unapprovedStartupFiles(
            incoming.filter(({ isDeleted }) => !isDeleted).map(({ path }) => bytesOf(path).toString()),
          );
          if (unapproved.length > 0) throw new Postponed(() => repo.approveStartupFiles(unapproved));
          const unseen = guard(repo, incoming, options).then((paths) => [
            ...paths,
            ...(options.alsoRecord ?? []),
          ]);
          await (recorder ? recorder.recordFiles(incoming, unseen, options.discards ?? false) : unseen);
          repo.startUninterruptible();
          isGuarded = true;
        },
        claim: (claim) => recorder?.claim(claim),
        recordIndex: async () => recorder?.record('indexAndRefs'),
        setSummary: (text) => recorder?.setSummary(text),
        effects: recorder?.effects ?? {},
      });
    } finally {
      await recorder?.finish().catch(explainUnrecorded);
    }
  });
}

function explainUnrecorded(error: unknown): never {
  if (!(error instanceof GitFailure || errorCode(error))) throw error;
  throw new UserError(
    `The call ran, but recording it for undo failed. git_status shows where things stand.\n${messageOf(error)}`,
  );
}

export type User = Pick<CallContext, 'clientCan' | 'requireConfirmation'>;

/**
 * A step that discards work. `loss` says what would go, if anything, and throws if the caller has not asked
 * for that. The user is asked outside the queue, so the answer counts only if the loss is still the same inside.
 */
export async function changeWithConsent<Result>(
  repo: Repository,
  summary: string,
  user: User,
  loss: () => Promise<string | undefined>,
  work: (git: StepWriter) => Promise<Result>,
): Promise<Result> {
  const mayAsk = user.clientCan.elicit;
  const agreed = mayAsk ? await loss() : undefined;
  if (agreed !== undefined) await user.requireConfirmation(`In ${repo.root}: ${agreed}`);
  return change(repo, summary, async (git) => {
    const now = await loss();
    if (mayAsk && now !== undefined && now !== agreed) {
      throw new UserError(
        'The repository changed meanwhile, so nothing was done. Look again, then call again.',
      );
    }
    return work(git);
  });
}

/** Refuses arguments that do not apply to what is being done, since ignoring them would do half of the request. */
export function refuseUnused(doing: string, unused: Record<string, unknown>): void {
  const [name] =
    Object.entries(unused).find(([, value]) => (Array.isArray(value) ? value.length > 0 : value)) ?? [];
  if (name) throw new UserError(`Nothing was changed: "${name}" does not apply to ${doing}. Leave it out.`);
}
