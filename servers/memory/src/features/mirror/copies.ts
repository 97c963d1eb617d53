import { createReadStream, existsSync } from 'node:fs';
import { readdir, readFile, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { basename, dirname, join, parse } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { draftFile } from '@plumbline-mcp/kit';
import { bareRelation } from '../../domain/model.ts';
import { withEnds } from '../corrections/reshape.ts';
import type { Erased, PurgeTargets } from '../history/erase.ts';
import { MemoryFile, UnreadableFile } from '../transfer/file/memory-file.ts';
import type { FileRecord } from '../transfer/file/records.ts';
import { prepareReplacement } from '../transfer/file/save.ts';

/** A draft that nobody has written to for this long was left by a crash. */
const ABANDONED_MS = 600_000;

export const firstCopyOf = (path: string): string => `${path}.plumbline-first.bak`;

/** Copies the file as it is. The first copy has a name of its own, and no copy is ever replaced by another. */
export async function keepCopy(path: string): Promise<string> {
  const stamp = new Date().toISOString().replaceAll(/[-:.]/g, '');
  const copy = existsSync(firstCopyOf(path)) ? `${path}.plumbline-${stamp}.bak` : firstCopyOf(path);
  const draft = await draftFile(copy, (file) => writeFile(file, createReadStream(path)));
  await draft.commit().finally(draft.discard);
  return copy;
}

async function filesLike(path: string, start: string, end = ''): Promise<string[]> {
  const names = await readdir(dirname(path)).catch(() => []);
  return names
    .filter((name) => name.startsWith(start) && name.endsWith(end))
    .map((name) => join(dirname(path), name));
}

const besides = (path: string, suffix: '.bak' | '.tmp') =>
  filesLike(path, `${basename(path)}.plumbline-`, suffix);

export async function removeDrafts(path: string, olderThanMs = ABANDONED_MS): Promise<void> {
  for (const draft of await besides(path, '.tmp')) {
    const stats = await stat(draft).catch(() => undefined);
    if (stats && stats.mtimeMs <= Date.now() - olderThanMs + 1) await rm(draft, { force: true });
  }
}

/** Takes purged facts out of the copies that we made. Returns those, and the user's own, that may still hold some. */
export async function purgeCopies(
  { path, database }: { path: string; database: string },
  erased: Erased,
): Promise<string[]> {
  await removeDrafts(path, 0);
  const ours = await besides(path, '.bak');
  const left: string[] = [];
  for (const copy of ours) await purgeCopy(copy, erased).catch(() => left.push(copy));
  // Such as memory.json, an editor's backup, a sync program's conflicted copy, or an earlier release's database.
  for (const other of await filesLike(path, parse(path).name)) {
    const isOurs = other === path || ours.includes(other) || other.startsWith(database);
    if (!isOurs && (await holdsAny(other, erased(0)).catch(() => false))) left.push(other);
  }
  return left;
}

async function purgeCopy(copy: string, erased: Erased): Promise<void> {
  const { atime, mtime, mtimeMs } = await stat(copy);
  const targets = erased(mtimeMs);
  const censor = censorFor(targets);
  let hasChanged = false;
  async function* censored(): AsyncIterable<FileRecord> {
    for await (const record of new MemoryFile(copy).records()) {
      const left = censor(record);
      const renamed = left && withNames(left, targets.nameNow);
      hasChanged ||= !isDeepStrictEqual(renamed, record);
      if (renamed) yield renamed;
    }
  }
  try {
    const draft = await prepareReplacement(copy, censored());
    await (hasChanged ? draft.commit() : Promise.resolve()).finally(draft.discard);
    // Its time tells a later purge whom its names meant.
    await utimes(copy, atime, mtime);
  } catch (error) {
    // A copy with no record left in it is a failure only if it mentions what was erased.
    if (!(error instanceof UnreadableFile) || !(await stat(copy)).isFile() || (await holdsAny(copy, targets)))
      throw error;
  }
}

function withNames(record: FileRecord, nameNow: (name: string) => string): FileRecord {
  if (record.kind === 'entity') return { ...record, name: nameNow(record.name) };
  return record.kind === 'relation' ? withEnds(record, nameNow) : record;
}

async function holdsAny(path: string, targets: PurgeTargets): Promise<boolean> {
  if (!(await stat(path)).isFile()) return false;
  const facts = targets.observations.flatMap(({ observations }) => observations);
  const secrets = [...targets.entityNames, ...facts];
  const censor = censorFor(targets);
  try {
    for await (const record of new MemoryFile(path).records()) {
      if (censor(record) !== record) return true;
      if (record.kind === 'entity' && record.observations.some((text) => facts.includes(text))) return true;
    }
    return false;
  } catch {
    const bytes = await readFile(path);
    return [...secrets, ...targets.relations.map(({ from }) => from)].some(
      (secret) => bytes.includes(secret) || bytes.includes(JSON.stringify(secret)),
    );
  }
}

function censorFor(targets: PurgeTargets): (record: FileRecord) => FileRecord | undefined {
  const names = new Set(targets.entityNames);
  const relations = new Set(targets.relations.map((relation) => JSON.stringify(bareRelation(relation))));
  return (record) => {
    if (record.kind === 'kept') return record;
    if (record.kind === 'relation') {
      const isPurged = names.has(record.from) || names.has(record.to);
      return isPurged || relations.has(JSON.stringify(bareRelation(record))) ? undefined : record;
    }
    if (names.has(record.name)) return undefined;
    const purged = targets.observations.flatMap((of) =>
      of.entityName === record.name ? of.observations : [],
    );
    const observations = record.observations.filter((text) => !purged.includes(text));
    return observations.length === record.observations.length ? record : { ...record, observations };
  };
}
