import { readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode, excerpt, UserError } from '@plumbline-mcp/kit';
import { contentOf } from '../../domain/access/layouts.ts';
import type { Repository } from '../../domain/access/repository.ts';
import type { Effects, StepRecorder, Writes } from '../../domain/changing/recording.ts';
import { type RawPath, showRawPath } from '../../domain/guard/disk.ts';
import { append, saveContents, VERSION } from './journal.ts';
import {
  branchSettings,
  conflictCopies,
  differing,
  type Snapshot,
  snapshotFiles,
  snapshotIndex,
  snapshotRefs,
  snapshotStaged,
} from './snapshot.ts';

// Takes a snapshot before a call's first command and another after its last, and adds a step to the journal if they
// differ. In between, the first snapshot also sits in a file, so that a step outlives a server that is killed.

const PENDING = /^plumbline-undo-(\d+)\.json$/;

/** What a live call knows that the pending file does not. */
interface Progress {
  startedAt?: number;
  hashed?: Map<string, string>;
  tree?: Promise<string | undefined>;
  movesRefs?: boolean;
  isPruneDue?(): boolean;
}

/** Old steps are hidden at once, but deleted only this often. */
const PRUNE_EVERY = 20;

/** Starts the record of each step. It counts the steps of each repository, to prune now and then. */
export function recording() {
  const counts = new Map<string, number>();
  return async (repo: Repository, summary: string): Promise<StepRecorder> => {
    await recoverInterrupted(repo);
    return new Recorder(repo, summary, () => {
      const count = counts.get(repo.layout.gitDir) ?? 0;
      counts.set(repo.layout.gitDir, count + 1);
      return count % PRUNE_EVERY === 0;
    });
  };
}

class Recorder implements StepRecorder {
  readonly effects: Effects = {};
  readonly #repo: Repository;
  #summary = '';
  #before: Snapshot | undefined;
  #config = '';
  readonly #progress: Progress = { hashed: new Map() };

  /** `isPruneDue` is asked when a step is added. */
  constructor(repo: Repository, summary: string, isPruneDue: () => boolean) {
    this.#progress.isPruneDue = isPruneDue;
    this.#repo = repo;
    this.setSummary(summary);
  }

  setSummary(summary: string): void {
    this.#summary = excerpt(summary.replaceAll(/[\s\p{Cc}]+/gu, ' ').trim(), 120);
  }

  /** Records what is not recorded yet, before a command that changes the refs, the index or both. */
  async record(changes: Writes): Promise<void> {
    const withIndex = changes !== 'refs';
    this.#progress.movesRefs ||= changes !== 'index';
    if (this.#before && (this.#before.index || !withIndex)) return;
    const [before, index] = await Promise.all([
      this.#refs(),
      withIndex ? snapshotStaged(this.#repo) : undefined,
    ]);
    this.#save({ ...before, index });
  }

  /** Also saves every modified file, and `others`. Refuses if one of `discarded` is too large for that. */
  async recordFiles(others: Promise<RawPath[]>, discarded: RawPath[]): Promise<void> {
    const [unseen, before, { index, modified }] = await Promise.all([
      others,
      this.#refs(),
      snapshotIndex(this.#repo),
    ]);
    const files = await snapshotFiles(this.#repo, [...modified, ...unseen], true, this.#progress.hashed);
    const [tooLarge] = files.find(([path, file]) => file?.isTooLarge && discarded.includes(path)) ?? [];
    if (tooLarge) {
      throw new UserError(
        `Nothing was changed: ${showRawPath(tooLarge)} is over 256 MiB, the most that undo saves. Move or delete it, then retry.`,
      );
    }
    this.#progress.movesRefs = true;
    this.#save({ ...before, index, files });
  }

  async finish(): Promise<void> {
    if (!this.#before) return;
    this.#repo.ignoreCancellation();
    const config = this.#readConfig();
    const configs = config === this.#config ? [] : [this.#config, config];
    await complete(
      this.#repo,
      { summary: this.#summary, before: this.#before, ...this.effects },
      configs,
      this.#progress,
    );
    rmSync(this.#pendingFile(), { force: true });
  }

  async #refs(): Promise<Snapshot> {
    if (this.#before) return this.#before;
    this.#config = this.#readConfig();
    return snapshotRefs(this.#repo);
  }

  #save(before: Snapshot): void {
    const file = this.#pendingFile();
    try {
      writeFileSync(`${file}.new`, JSON.stringify({ version: VERSION, summary: this.#summary, before }));
      renameSync(`${file}.new`, file);
    } catch (error) {
      throw new UserError(
        `Nothing was changed: git's folder cannot be written (${errorCode(error)}). Tell the user.`,
      );
    }
    this.#before = before;
    // Runs alongside the command. If it is cancelled or fails, it is tried again at the end.
    const tree = saveContents(this.#repo, before).catch(() => undefined);
    Object.assign(this.#progress, { startedAt: statSync(file).mtimeMs, tree });
  }

  #readConfig(): string {
    return contentOf(join(this.#repo.layout.commonDir, 'config')) ?? '';
  }

  #pendingFile(): string {
    return join(this.#repo.layout.gitDir, `plumbline-undo-${process.pid}.json`);
  }
}

/** Completes the steps of servers that were killed during a call. Run it inside the write queue. */
export async function recoverInterrupted(repo: Repository): Promise<void> {
  for (const name of readdirSync(repo.layout.gitDir)) {
    const pid = Number(PENDING.exec(name)?.[1]);
    if (!pid || (pid !== process.pid && isRunning(pid))) continue;
    const file = join(repo.layout.gitDir, name);
    const text = readFileSync(file, 'utf8');
    // Removed first, so that a file which cannot be used does not fail every later call.
    rmSync(file, { force: true });
    const { version, summary, before } = JSON.parse(text);
    if (version === VERSION)
      await complete(repo, { summary: `${summary} (interrupted; includes changes made since)`, before }, []);
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

async function complete(
  repo: Repository,
  begun: Effects & { summary: string; before: Snapshot },
  configs: string[],
  { startedAt = Number.POSITIVE_INFINITY, hashed, tree: saved, movesRefs = true, isPruneDue }: Progress = {},
): Promise<void> {
  const { before } = begun;
  const workTree = async () => {
    if (!before.files) return { index: await snapshotStaged(repo) };
    const { index, modified } = await snapshotIndex(repo);
    const recorded = before.files.map(([path]) => path);
    const copies = conflictCopies(repo.root, index, startedAt);
    return { index, files: await snapshotFiles(repo, [...modified, ...recorded, ...copies], false, hashed) };
  };
  const [rest, refs, [configBefore, configAfter]] = await Promise.all([
    before.index && workTree(),
    movesRefs ? snapshotRefs(repo) : before,
    Promise.all(configs.map((text) => branchSettings(repo, text))),
  ]);
  const after: Snapshot = { ...refs, ...rest };

  const [movedRefs, changedKeys] = [
    new Set(differing(before.refs, after.refs)),
    differing(configBefore, configAfter),
  ];
  const keepsStashes = before.stashes.join() === after.stashes.join();
  const reduce = (snapshot: Snapshot, config: Snapshot['config'] = []): Snapshot => ({
    ...snapshot,
    refs: snapshot.refs.filter(([name]) => movedRefs.has(name)),
    stashes: keepsStashes ? [] : snapshot.stashes,
    config: config.filter(([key]) => changedKeys.includes(key)),
  });
  const step = {
    ...begun,
    version: VERSION,
    before: reduce(before, configBefore),
    after: reduce(after, configAfter),
  };
  const isChanged =
    begun.pushed ||
    begun.worktree ||
    before.branch !== after.branch ||
    before.commit !== after.commit ||
    !keepsStashes ||
    movedRefs.size + changedKeys.length > 0 ||
    (['operation', 'index', 'files'] as const).some(
      (part) => differing<unknown>(before[part], after[part]).length > 0,
    );
  if (isChanged)
    await append(repo, step, (await saved) ?? (await saveContents(repo, before)), isPruneDue?.());
}
