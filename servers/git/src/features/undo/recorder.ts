import { existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode, excerpt, UserError } from '@plumbline-mcp/kit';
import { contentOf } from '../../domain/access/layouts.ts';
import type { Repository } from '../../domain/access/repository.ts';
import type {
  Claim,
  Discards,
  Effects,
  Pairs,
  StepRecorder,
  Writes,
} from '../../domain/changing/recording.ts';
import type { Incoming } from '../../domain/guard/disk.ts';
import { type RawPath, showRawPath } from '../../domain/guard/disk.ts';
import { changedBetween } from '../../domain/guard/incoming.ts';
import { asWritten, type Evidence, type Leaves, ownRefs, ownWorkTree } from './attribution.ts';
import { append, ownerOf, VERSION } from './journal.ts';
import {
  branchSettings,
  conflictCopies,
  differing,
  isConflict,
  type Snapshot,
  snapshotFiles,
  snapshotFlags,
  snapshotIndex,
  snapshotRefs,
  snapshotStaged,
} from './snapshot.ts';

// Takes a snapshot before a call's first command and another after its last, and adds the call's own changes to the
// journal. In between, the first snapshot and the claim also sit in a file, so that a step outlives a killed server.

const LEFT_BEHIND = /^plumbline-undo-(\d+)(\.json)?$/;

interface Begun extends Evidence {
  summary: string;
  owner: string | undefined;
}

/** What a live call knows that the pending file does not. */
interface Progress {
  effects?: Effects;
  startedAt?: number;
  hashed?: Map<string, string>;
  config?: string;
  /** The blobs that the command writes to files which it leaves uncommitted. */
  expected?: Map<RawPath, string | undefined>;
  isPruneDue?(): boolean;
}

/** Old steps are hidden at once, but deleted only this often. */
const PRUNE_EVERY = 20;

/** Starts the record of each step. It counts the steps of each repository, to prune now and then. */
export function recording(onRecovered: (repo: Repository, recovered: string[], next: string) => void) {
  const counts = new Map<string, number>();
  return async (repo: Repository, summary: string): Promise<StepRecorder> => {
    onRecovered(repo, await recoverInterrupted(repo), summary);
    return new Recorder(repo, summary, () => {
      const count = counts.get(repo.layout.gitDir) ?? 0;
      counts.set(repo.layout.gitDir, count + 1);
      return count % PRUNE_EVERY === 0;
    });
  };
}

/** A folder for this process's drafts. */
export const scratchOf = ({ layout }: Repository): string =>
  join(layout.gitDir, `plumbline-undo-${process.pid}`);

const configOf = ({ layout }: Repository): string => contentOf(join(layout.commonDir, 'config')) ?? '';

/** The refs to look at. Undefined, for all, where only the command's end tells which it moved. */
const namesIn = ({ refs = [], merges }: Claim): string[] | undefined =>
  merges || refs.some((name) => name.endsWith('/')) ? undefined : refs;

class Recorder implements StepRecorder {
  readonly effects: Effects = {};
  readonly #repo: Repository;
  readonly #progress: Progress;
  #summary = '';
  #claim: Claim = {};
  #written: Pairs<Leaves> = [];
  #before: Snapshot | undefined;

  /** `isPruneDue` is asked when a step is added. */
  constructor(repo: Repository, summary: string, isPruneDue: () => boolean) {
    this.#progress = { effects: this.effects, hashed: new Map(), isPruneDue };
    this.#repo = repo;
    this.setSummary(summary);
  }

  setSummary(summary: string): void {
    this.#summary = excerpt(summary.replaceAll(/[\s\p{Cc}]+/gu, ' ').trim(), 120);
  }

  claim(claim: Claim): void {
    this.#claim = { ...this.#claim, ...claim, refs: [...(this.#claim.refs ?? []), ...(claim.refs ?? [])] };
  }

  /** Records what is not recorded yet, before a command that changes the refs, the index or both. */
  async record(changes: Writes): Promise<void> {
    const withIndex = changes !== 'refs';
    if (this.#before && (this.#before.index || !withIndex)) return;
    const isSparse = withIndex && existsSync(join(this.#repo.layout.gitDir, 'info/sparse-checkout'));
    const [before, index, flags] = await Promise.all([
      this.#refs(),
      withIndex ? snapshotStaged(this.#repo) : undefined,
      isSparse ? snapshotFlags(this.#repo) : undefined,
    ]);
    this.#save({ ...before, index, flags });
  }

  /** Also saves the uncommitted files that the command may write. Refuses to let it discard one that is too large. */
  async recordFiles(incoming: Incoming[], others: Promise<RawPath[]>, discards: Discards): Promise<void> {
    const [unseen, before, { index, modified }, flags] = await Promise.all([
      others,
      this.#refs(),
      snapshotIndex(this.#repo),
      snapshotFlags(this.#repo),
    ]);
    const named = (how: Leaves) =>
      incoming.filter(({ leaves = 'clean' }) => leaves === how).map(({ path }) => path);
    const as = (how: Leaves, paths: RawPath[]): Pairs<Leaves> => paths.map((path) => [path, how]);
    // The later entry for a path wins.
    const written = new Map([
      ...as('alone', [
        ...named('alone'),
        ...index.filter(([, entries]) => discards || isConflict(entries)).map(([path]) => path),
      ]),
      ...as(discards === 'maybe' ? 'alone' : 'clean', unseen),
      ...as('clean', named('clean')),
      ...as('edited', named('edited')),
    ]);
    const paths = [...modified.filter((path) => written.has(path)), ...unseen];
    const files = await snapshotFiles(this.#repo, paths, true, this.#progress.hashed);
    const [tooLarge] =
      files.find(
        ([path, file]) => discards && file?.isTooLarge && incoming.some((each) => each.path === path),
      ) ?? [];
    if (tooLarge) {
      throw new UserError(
        `Nothing was changed: ${showRawPath(tooLarge)} is over 256 MiB, the most that undo saves. Move or delete it, then retry.`,
      );
    }
    this.#written = [...written];
    const edited = incoming.filter(({ leaves, id }) => leaves === 'edited' && id);
    this.#progress.expected = new Map(edited.map(({ path, id }) => [path, id]));
    this.#save({ ...before, index, files, flags });
  }

  async finish(): Promise<void> {
    if (!this.#before) return;
    this.#repo.ignoreCancellation();
    await complete(this.#repo, this.#begun(this.#before), this.#progress);
    rmSync(`${scratchOf(this.#repo)}.json`, { force: true });
  }

  #begun(before: Snapshot): Begun {
    return {
      summary: this.#summary,
      owner: ownerOf(this.#repo),
      before,
      claim: this.#claim,
      written: this.#written,
    };
  }

  async #refs(): Promise<Snapshot> {
    if (this.#before) return this.#before;
    this.#progress.config = configOf(this.#repo);
    return snapshotRefs(this.#repo, namesIn(this.#claim));
  }

  #save(before: Snapshot): void {
    const file = `${scratchOf(this.#repo)}.json`;
    try {
      writeFileSync(`${file}.new`, JSON.stringify({ version: VERSION, ...this.#begun(before) }));
      renameSync(`${file}.new`, file);
    } catch (error) {
      throw new UserError(
        `Nothing was changed: git's folder cannot be written (${errorCode(error)}). Tell the user.`,
      );
    }
    this.#before = before;
    this.#progress.startedAt = statSync(file).mtimeMs;
  }
}

/** Completes the steps of servers that were killed during a call, and gives their summaries. Run it inside the write queue. */
export async function recoverInterrupted(repo: Repository): Promise<string[]> {
  const summaries: string[] = [];
  for (const name of readdirSync(repo.layout.gitDir)) {
    const [, id, isStep] = LEFT_BEHIND.exec(name) ?? [];
    const pid = Number(id);
    if (!pid || (pid !== process.pid && isRunning(pid))) continue;
    const file = join(repo.layout.gitDir, name);
    const text = isStep ? readFileSync(file, 'utf8') : '{}';
    // Removed first, so that a file which cannot be used does not fail every later call.
    rmSync(file, { force: true, recursive: true });
    // Format 1 has no claim.
    const { version, summary, claim = { head: {} }, written = [], ...rest } = JSON.parse(text);
    if (!(version <= VERSION)) continue;
    summaries.push(summary);
    await complete(repo, {
      ...rest,
      claim,
      written,
      summary: `${summary} (interrupted)`,
      isInterrupted: true,
    });
  }
  return summaries;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

async function lookAtWorkTree(repo: Repository, { before, claim, written }: Begun, progress: Progress) {
  if (claim.result) return { ...claim.result, modified: new Set<RawPath>() };
  if (!before.files) return { index: await snapshotStaged(repo), modified: new Set<RawPath>() };
  const { index, modified } = await snapshotIndex(repo);
  const conflicts = index.filter(([, entries]) => isConflict(entries));
  const inScope = new Set([...written, ...conflicts].map(([path]) => path));
  const paths = [
    ...modified.filter((path) => inScope.has(path)),
    ...before.files.map(([path]) => path),
    ...conflictCopies(repo.root, index, progress.startedAt ?? Number.POSITIVE_INFINITY),
  ];
  const seen = await snapshotFiles(repo, paths, false, progress.hashed);
  const files = await asWritten(repo, seen, progress.expected);
  return { index, files, modified: new Set([...modified, ...(before.flags ?? []).map(([path]) => path)]) };
}

async function complete(repo: Repository, begun: Begun, progress: Progress = {}): Promise<void> {
  const { summary, owner, claim, written } = begun;
  const { effects = {}, config } = progress;
  const configs = config === undefined || config === configOf(repo) ? [] : [config, configOf(repo)];
  const [workTree, refs, [configBefore = [], configAfter = []]] = await Promise.all([
    begun.before.index && lookAtWorkTree(repo, begun, progress),
    snapshotRefs(repo, namesIn(claim)),
    Promise.all(configs.map((text) => branchSettings(repo, text))),
  ]);
  const own = ownRefs(begun, refs);
  const keys = differing(configBefore, configAfter).filter((key) =>
    own.isClaimed(
      key
        .replace(/^branch\.(.*)\.[^.]*$/, 'refs/heads/$1')
        .replace(/^remote\.(.*)\.[^.]*$/, 'refs/remotes/$1/'),
    ),
  );
  const only = (settings: Pairs<string>) => settings.filter(([key]) => keys.includes(key));
  const before: Snapshot = { ...own.before, config: only(configBefore) };
  const after: Snapshot = {
    ...own.after,
    ...(workTree && ownWorkTree(begun, own.after, workTree)),
    config: only(configAfter),
  };
  const isChanged =
    Object.keys(effects).length > 0 ||
    before.branch !== after.branch ||
    before.commit !== after.commit ||
    before.stashes.join() !== after.stashes.join() ||
    (['refs', 'config', 'operation', 'index'] as const).some(
      (part) => differing<unknown>(before[part], after[part]).length > 0,
    ) ||
    differing(
      ...[before, after].map(({ files }) =>
        files?.map(([path, file]): [string, unknown] => [path, file && [file.mode, file.id]]),
      ),
    ).length > 0;
  if (!isChanged) return;
  if (before.flags?.length) {
    const touched = new Set([
      ...(await changedBetween(repo, before.commit, after.commit)),
      ...[...written, ...(before.index ?? []), ...(after.index ?? [])].map(([path]) => path),
    ]);
    before.flags = before.flags.filter(([path]) => touched.has(path));
  }
  const step = { ...effects, version: VERSION, summary, before, after, isUncertain: own.isUncertain };
  await append(repo, step, owner, progress.isPruneDue?.());
}
