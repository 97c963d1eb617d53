import { createReadStream, existsSync } from 'node:fs';
import { readdir, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { PurgeTargets } from '../edits/purge.ts';
import { bareRelation } from '../model.ts';
import { MemoryFile } from './memory-file.ts';
import type { FileRecord } from './records.ts';
import { prepareFile, replaceFile } from './save.ts';

/** A draft that nobody has written to for this long was left by a crash. */
const ABANDONED_MS = 600_000;

export const firstCopyOf = (path: string): string => `${path}.plumbline-first.bak`;

/** Copies the file as it is. The first copy has a name of its own, and no copy is ever replaced by another. */
export async function keepCopy(path: string): Promise<string> {
  const stamp = new Date().toISOString().replaceAll(/[-:.]/g, '');
  const copy = existsSync(firstCopyOf(path)) ? `${path}.plumbline-${stamp}.bak` : firstCopyOf(path);
  const draft = await prepareFile(copy, (file) => writeFile(file, createReadStream(path)).then(() => ({})));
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

/** Takes purged facts out of the copies that we made. A copy without any is left as it is. */
export async function purgeCopies(path: string, targets: PurgeTargets): Promise<void> {
  const censor = censorFor(targets);
  async function holdsAny(copy: string): Promise<boolean> {
    for await (const record of new MemoryFile(copy).records()) if (censor(record) !== record) return true;
    return false;
  }
  async function* censored(copy: string): AsyncIterable<FileRecord> {
    for await (const record of new MemoryFile(copy).records()) {
      const left = censor(record);
      if (left) yield left;
    }
  }
  await removeDrafts(path, 0);
  for (const copy of await besides(path, '.bak'))
    if (await holdsAny(copy)) await replaceFile(copy, censored(copy));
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
