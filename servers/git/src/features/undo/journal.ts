import { sha256, UserError } from '@plumbline-mcp/kit';
import type { Repository } from '../../domain/access/repository.ts';
import type { Effects, Pairs } from '../../domain/changing/recording.ts';
import { ignoreGitFailure } from '../../domain/git/failure.ts';
import { NEWLINE } from '../../domain/git/output.ts';
import { SUBMODULE_MODE } from '../../domain/guard/guard.ts';
import { writeObject } from './objects.ts';
import { INTENT_TO_ADD, type Snapshot } from './snapshot.ts';

// Each step is a commit. Its message is a summary and the step as JSON, its tree holds the saved contents, and its
// parents are the commits that it needs. The reflog of one ref outside refs/ lists the steps: that keeps them from
// `git gc`, while `git log --all` and even `git push --mirror` do not see them.
//
// The commands here run as reads do, so no hook fires and no identity or signing key is needed.

const REF = 'PLUMBLINE_UNDO_HEAD';
export const VERSION = 2;
export const MAX_STEPS = 100;
export const MAX_DAYS = 14;

/** Tells the users of one server apart, without storing their names. It is the address of a step's author. */
export const ownerOf = ({ subject }: Repository): string | undefined =>
  subject === undefined ? undefined : sha256().update(subject).digest('hex');

/** What a step did that no snapshot shows. */
export interface Step extends Effects {
  version: number;
  summary: string;
  before: Snapshot;
  after: Snapshot;
  /** The text of each annotated tag that the step removed, since no tree can hold a tag. */
  tags?: Pairs<string>;
  /** The server was killed, and what the step did cannot be told from later work. */
  isUncertain?: boolean;
}

export interface Entry {
  id: string;
  seconds: number;
  owner: string | undefined;
  summary: string;
}

/** A tree of every blob that `before` names. */
function saveContents(repo: Repository, { index = [], files = [] }: Snapshot): string {
  const staged = index
    .flatMap(([, entries]) => entries)
    .filter((entry) => entry !== INTENT_TO_ADD && !entry.startsWith(SUBMODULE_MODE));
  const ids = new Set([
    ...staged.map((entry) => entry.split(' ')[1] ?? ''),
    ...files.flatMap(([, file]) => (file && !file.isTooLarge ? [file.sealed ?? file.id] : [])),
  ]);
  const entries = [...ids].sort().flatMap((id) => [Buffer.from(`100644 ${id}\0`), Buffer.from(id, 'hex')]);
  return writeObject(repo, 'tree', Buffer.concat(entries));
}

/** The commits that an undo of the step needs, and the text of its annotated tags. */
async function objectsOf(repo: Repository, { before, after }: Step) {
  const isBranch = ([name]: [string, string]): boolean => name.startsWith('refs/heads/');
  const commits = [
    before.commit,
    after.commit,
    ...before.refs.filter(isBranch).map(([, id]) => id),
    ...before.stashes.map((stash) => stash.split(' ')[0]),
  ];
  // Any other ref, and even MERGE_HEAD, may name a tag, and a parent that is not a commit would corrupt the repository.
  const others = [
    ...before.refs.filter((ref) => !isBranch(ref)).map(([, id]) => id),
    ...before.operation.flatMap(
      ([name, text]) => (/(_HEAD|autostash|orig-head)$/i.test(name) && text.match(/^[\da-f]{40,}$/gm)) || [],
    ),
  ];
  const input = others.map((id) => `${id}\n${id}^{commit}\n`).join('');
  const described = input ? await repo.list(['cat-file', '--batch-check'], NEWLINE, { input }) : [];
  const tags: Pairs<string> = [];
  for (const [id = '', type] of described.map((line) => line.split(' '))) {
    if (type === 'commit') commits.push(id);
    if (type === 'tag')
      tags.push([
        id,
        (await repo.read(['cat-file', 'tag', id], (output) => output.all())).toString('latin1'),
      ]);
  }
  return { commits, tags };
}

export async function append(
  repo: Repository,
  step: Step,
  owner: string | undefined,
  isPruneDue = false,
): Promise<void> {
  const { commits, tags } = await objectsOf(repo, step);
  const signature = `Plumbline <${owner ?? 'undo'}@plumbline.invalid> ${Math.floor(Date.now() / 1000)} +0000`;
  const input = [
    `tree ${saveContents(repo, step.before)}`,
    ...[...new Set(commits)].filter(Boolean).map((commit) => `parent ${commit}`),
    `author ${signature}\ncommitter ${signature}\n\n${step.summary}\n`,
    // Two steps that are alike in all else must still get different ids.
    `${JSON.stringify({ ...step, tags, nonce: Math.random() })}\n`,
  ].join('\n');
  const id = writeObject(repo, 'commit', Buffer.from(input));
  // Another server may be recording at the same moment.
  await repo.query([
    '-c',
    'core.filesRefLockTimeout=5000',
    'update-ref',
    '--create-reflog',
    '-m',
    'undo step',
    REF,
    id,
  ]);

  if (isPruneDue) await prune(repo);
}

async function allEntries(repo: Repository): Promise<Entry[]> {
  const records = await repo
    .list(['log', '-g', '-z', '--format=%H %ct %ae %s', REF, '--'])
    .catch(ignoreGitFailure);
  return (records ?? []).map((record) => {
    const [id = '', seconds, address = '', ...words] = record.split(' ');
    return {
      id,
      seconds: Number(seconds),
      owner: /^(.{16,})@plumbline/.exec(address)?.[1],
      summary: words.join(' '),
    };
  });
}

const isKept = ({ seconds }: Entry, position: number): boolean =>
  position < MAX_STEPS && seconds > Date.now() / 1000 - MAX_DAYS * 86_400;

/** Newest first. */
export const listEntries = async (repo: Repository): Promise<Entry[]> =>
  (await allEntries(repo)).filter(isKept);

async function prune(repo: Repository): Promise<void> {
  const expired = (await allEntries(repo)).flatMap((entry, at) =>
    isKept(entry, at) ? [] : [`${REF}@{${at}}`],
  );
  if (expired.length > 0) await repo.query(['reflog', 'delete', '--rewrite', ...expired.reverse()]);
}

export async function readStep(repo: Repository, id: string): Promise<Step> {
  const text = await repo.query(['cat-file', 'commit', id]);
  const step: Step = JSON.parse(text.slice(text.lastIndexOf('\n') + 1));
  if (step.version <= VERSION) return step;
  throw new UserError('A newer version of this server recorded that step. Undo it with that version.');
}
