import { createReadStream, existsSync } from 'node:fs';
import { readdir, readFile, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { draftFile } from '@plumbline-mcp/kit';
import { bareRelation } from '../../domain/model.ts';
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

async function besides(path: string, suffix: '.bak' | '.tmp'): Promise<string[]> {
  const names = await readdir(dirname(path)).catch(() => []);
  return names
    .filter((name) => name.startsWith(`${basename(path)}.plumbline-`) && name.endsWith(suffix))
    .map((name) => join(dirname(path), name));
}

export async function removeDrafts(path: string, olderThanMs = ABANDONED_MS): Promise<void> {
  for (const draft of await besides(path, '.tmp')) {
    const stats = await stat(draft).catch(() => undefined);
    if (stats && stats.mtimeMs <= Date.now() - olderThanMs + 1) await rm(draft, { force: true });
  }
}

/** Takes purged facts out of the copies that we made, and returns those that may still hold some. */
export async function purgeCopies(path: string, erased: Erased): Promise<string[]> {
  await removeDrafts(path, 0);
  const failed: string[] = [];
  for (const copy of await besides(path, '.bak'))
    await purgeCopy(copy, erased).catch(() => failed.push(copy));
  return failed;
}

async function purgeCopy(copy: string, erased: Erased): Promise<void> {
  const { atime, mtime, mtimeMs } = await stat(copy);
  const targets = erased(mtimeMs);
  const censor = censorFor(targets);
  let holdsAny = false;
  async function* censored(): AsyncIterable<FileRecord> {
    for await (const record of new MemoryFile(copy).records()) {
      const left = censor(record);
      holdsAny ||= left !== record;
      if (left) yield left;
    }
  }
  try {
    const draft = await prepareReplacement(copy, censored());
    await (holdsAny ? draft.commit() : Promise.resolve()).finally(draft.discard);
    // Its time tells a later purge whom its names meant.
    await utimes(copy, atime, mtime);
  } catch (error) {
    // A copy with no record left in it is a failure only if it mentions what was erased.
    if (!(error instanceof UnreadableFile) || !(await stat(copy)).isFile()) throw error;
    const text = await readFile(copy, 'utf8');
    const facts = targets.observations.flatMap(({ observations }) => observations);
    const secrets = [...targets.entityNames, ...facts, ...targets.relations.map(({ from }) => from)];
    if (secrets.some((secret) => text.includes(JSON.stringify(secret)))) throw error;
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
