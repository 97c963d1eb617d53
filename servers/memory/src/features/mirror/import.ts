// The file and the database are compared through a checkpoint: the last version of the file that the database knows.
// A changed file is imported in one transaction, which is rolled back if the file looks half-written.

import { existsSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { counted, type Log, uptimeMs } from '@plumbline-mcp/kit';
import { Editor } from '../../domain/edits/editor.ts';
import type { Counts } from '../../domain/model.ts';
import type { Store, Writer } from '../../domain/store.ts';
import { describeCounts, sentences } from '../../domain/wording.ts';
import { mergeRecords, replaceWithRecords } from '../transfer/file/load.ts';
import { MemoryFile, UnreadableFile } from '../transfer/file/memory-file.ts';
import { Checkpoints, MAX_REPORTED_LINES, type SyncCheckpoint } from './checkpoint.ts';
import { firstCopyOf, keepCopy } from './copies.ts';
import { weigh } from './dispute.ts';
import { FileChangedError, UnfinishedFileError } from './errors.ts';
import { type Differences, datesOfRemoved, findBase, rebased } from './merge.ts';
import { modifiedAt, signatureOf } from './signature.ts';
import { isOpenForWriting } from './writers.ts';

const ANNOUNCEMENT_NOTE = 'file-announcement';

/** No file is read until it has been still for this long. */
const STILL_MS = 50;
/** One that is cut off, or has lost much, may be a stalled write, and has to be still for this long. */
const STALL_MS = 10_000;
const RECHECK_MS = 1000;
const MASS_REMOVAL = { entities: 5, items: 20 };
const ANNOUNCED_MS = 600_000;

type Version = { signature: string; hash: string };

const sum = ({ entities, observations, relations }: Counts): number => entities + observations + relations;

export interface MirrorOptions {
  path: string;
  /** Identifies the file to the database, and survives moving both together. */
  key: string;
  database: string;
  keepsCopies: boolean;
  log: Log;
}

/** Brings a file's changes into a store. It is safe beside other processes. */
export class FileImporter {
  readonly #store: Store;
  readonly #options: MirrorOptions;
  readonly #checkpoints: Checkpoints;
  #lastSeen = { signature: '', at: 0 };
  /** Whether the program that made the current version may still have it open. */
  #mayHaveWriter = true;
  /** A version that was refused as still open, which need not be read to be refused again. */
  #heldOpen: string | undefined;

  constructor(store: Store, options: MirrorOptions) {
    this.#store = store;
    this.#options = options;
    this.#checkpoints = new Checkpoints(options.key);
  }

  async damagedLines(): Promise<number[]> {
    return (await this.#store.read((graph) => this.#checkpoints.read(graph)))?.damagedLines ?? [];
  }

  /** What an import did that the user may not have meant, until that is old news or has been restored. */
  announcement(): Promise<{ text: string; until: number } | undefined> {
    return this.#store.read(async (graph) => {
      const noted = JSON.parse((await graph.note(ANNOUNCEMENT_NOTE)) ?? 'null');
      if (!noted || noted.until < Date.now()) return undefined;
      for await (const { id, action } of graph.changes({})) {
        if (id <= noted.revision) break;
        if (action === 'restore') return undefined;
      }
      return noted;
    });
  }

  /** Imports the file's changes, given its signature of a moment ago. */
  async importFile(signature: string | undefined): Promise<void> {
    const { path } = this.#options;
    if (signature === undefined) return this.#importOlderFile();
    if (signature === (await this.#store.read((graph) => this.#checkpoints.read(graph)))?.signature) return;
    this.#mayHaveWriter = true;
    if (signature === this.#heldOpen) await this.#refuseIfOpen(signature);
    const unsettledMs = STILL_MS - this.#stillFor(signature);
    if (unsettledMs > 0) await sleep(unsettledMs);
    if (signatureOf(path) !== signature) throw new FileChangedError();
    const file = new MemoryFile(path);
    const hash = await file.hash();
    await this.#store.write(async (graph) => {
      const checkpoint = await this.#checkpoints.read(graph);
      const known = [checkpoint, checkpoint?.next].find((state) => state?.hash === hash);
      const { revision, damagedLines, ...learnt } =
        known ?? (await this.#import(graph, file, checkpoint, { signature, hash }));
      if (signatureOf(path) !== signature) throw new FileChangedError();
      await this.#checkpoints.save(graph, {
        ...checkpoint,
        ...learnt,
        next: undefined,
        revision,
        hash,
        signature,
        damagedLines,
      });
    });
  }

  /** Whether the program that made the current version still has it open. */
  async hasWriter(): Promise<boolean> {
    this.#mayHaveWriter &&= await isOpenForWriting(this.#options.path);
    return this.#mayHaveWriter;
  }

  /** A guess at a purged fact could be tested against the hash of a version that held it. */
  forgetVersions(): Promise<void> {
    return this.#store.write(async (graph) => {
      const checkpoint = await this.#checkpoints.read(graph);
      if (checkpoint) await this.#checkpoints.save(graph, { ...checkpoint, dispute: undefined });
    });
  }

  async #refuseIfOpen(signature: string): Promise<void> {
    const { path } = this.#options;
    this.#heldOpen = (await isOpenForWriting(path)) ? signature : undefined;
    if (this.#heldOpen) throw new UnfinishedFileError(path, RECHECK_MS);
  }

  /** By the file's own clock, or by ours if that one runs ahead. */
  #stillFor(signature: string): number {
    if (this.#lastSeen.signature !== signature) this.#lastSeen = { signature, at: uptimeMs() };
    const changedAt = statSync(this.#options.path, { throwIfNoEntry: false })?.ctimeMs ?? Date.now();
    return Math.max(Date.now() - changedAt, uptimeMs() - this.#lastSeen.at);
  }

  /** Merges the file into the graph, and throws if what that removed may only be not yet written. */
  async #merge(editor: Editor, file: MemoryFile, checkpoint: SyncCheckpoint, { signature, hash }: Version) {
    const { graph } = editor;
    const { revision } = await graph.totals();
    const { path } = file;
    const differences: Differences = { kept: 0, dropped: 0, hasPurged: false };
    const versions = checkpoint.versions ?? [checkpoint.revision];
    const base = await findBase(graph, versions, new MemoryFile(path).records());
    const records = rebased(graph, { base, synced: checkpoint.revision }, file.records(), differences);
    editor.formerDates = await datesOfRemoved(graph, checkpoint.removal);
    const waitMs = STALL_MS - this.#stillFor(signature);
    // A file that stays cut off can add to the graph, but says nothing of what came after the cut.
    const staysCutOff = waitMs <= 0 && (await isCutOff(path));
    await (staysCutOff ? mergeRecords : replaceWithRecords)(editor, records);

    const { fileWins, ...dispute } = weigh(checkpoint.dispute, {
      ...{ ...differences, base, hash, revision, added: sum(editor.added), removed: sum(editor.removed) },
      isAnswer:
        !file.isCutOff &&
        checkpoint.revision === revision &&
        modifiedAt(signature) >= modifiedAt(checkpoint.signature),
    });
    if (fileWins) {
      await replaceWithRecords(editor, new MemoryFile(path).records());
      Object.assign(differences, { kept: 0, dropped: 0 });
    }

    const removed = sum(editor.removed);
    const isMass = editor.removed.entities >= MASS_REMOVAL.entities || removed >= MASS_REMOVAL.items;
    const isSuspect = removed + differences.kept > 0 || staysCutOff;
    if (isSuspect) await this.#refuseIfOpen(signature);
    if (isSuspect && waitMs > 0 && (isMass || file.isCutOff)) throw new UnfinishedFileError(path, waitMs);
    return { ...differences, removed, isMass, staysCutOff, dispute, fileWins };
  }

  async #import(graph: Writer, file: MemoryFile, checkpoint: SyncCheckpoint | undefined, version: Version) {
    const { path, keepsCopies, log } = this.#options;
    const { revision } = await graph.totals();
    const synced = checkpoint?.revision ?? 0;
    const editor = new Editor(graph);
    editor.records = 'removals';
    const merged = checkpoint?.hash ? await this.#merge(editor, file, checkpoint, version) : undefined;
    if (!merged) await mergeRecords(editor, file.records());
    const changeId = await editor.conclude('import');

    const isOutdated = merged !== undefined && merged.kept + merged.dropped > 0;
    const bothChanged = revision !== synced || isOutdated || merged?.staysCutOff;
    const isEmptied = merged?.removed && (await graph.totals()).entities === 0;
    const text = sentences(
      isOutdated &&
        `${path} was saved from an older copy, and was merged: ${counted(merged.kept, 'newer item')} that it lacked stayed, and ${counted(merged.dropped, 'deleted item')} that it had did not return. If that edit was meant, make it ${merged.dispute.times > 0 ? 'again, or ' : ''}with the tools.`,
      merged?.hasPurged &&
        'Items of the same lengths as purged ones count as those, since nothing else of them is kept. Ask the user whether one was new, and if so add it with the tools.',
      merged?.staysCutOff && `${path} was cut off, so nothing was removed for being absent from it.`,
      Boolean(merged?.isMass || isEmptied || (merged?.fileWins && merged.removed)) &&
        `An edit of ${path} removed ${describeCounts(editor.removed)}. Tell the user. To put them back, call restore with {"changeId":${changeId}}.`,
    );
    if (text || merged?.fileWins) {
      const noted = { text: text ?? '', revision, until: Date.now() + ANNOUNCED_MS };
      await graph.setNote(ANNOUNCEMENT_NOTE, JSON.stringify(noted));
    }

    const isRecoded = file.recodedLines.length > 0;
    const needsCopy = bothChanged || isRecoded || !merged || !existsSync(firstCopyOf(path));
    const copy = keepsCopies && needsCopy && !merged?.hasPurged ? await keepCopy(path) : undefined;
    if (bothChanged)
      log('warning', 'the memory file and the database both changed, and were merged', { copy });
    else log('info', 'imported the memory file', { file: path, copy });
    if (isRecoded) {
      const lines = file.recodedLines.slice(0, MAX_REPORTED_LINES);
      log('warning', 'lines of the memory file are not UTF-8, and were read as Windows-1252', {
        lines,
        copy,
      });
    }
    return {
      // Behind the graph's revision, so that the file is rewritten.
      revision: bothChanged ? Math.min(synced, (changeId ?? revision) - 1) : (changeId ?? revision),
      removal: merged?.removed ? changeId : checkpoint?.removal,
      dispute: merged && { ...merged.dispute, revision: changeId ?? revision },
      damagedLines: file.damagedLines,
    };
  }

  /** Early versions of the official server called the file memory.json. It is read once, and never written. */
  async #importOlderFile(): Promise<void> {
    const { path, log } = this.#options;
    const older = path.slice(0, -1);
    if (basename(path) !== 'memory.jsonl' || !existsSync(older)) return;
    try {
      await this.#store.write(async (graph) => {
        if ((await graph.totals()).revision > 0) return;
        const editor = new Editor(graph);
        editor.records = 'removals';
        await mergeRecords(editor, new MemoryFile(older).records());
        await editor.conclude('import');
        log('info', 'imported the older memory file', { file: older });
      });
    } catch (error) {
      if (!(error instanceof UnreadableFile)) throw error;
      log('warning', error.message);
    }
  }
}

async function isCutOff(path: string): Promise<boolean> {
  const file = new MemoryFile(path);
  for await (const _ of file.records());
  return file.isCutOff;
}
