import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { errorCode, type Log } from '@plumbline-mcp/kit';
import { Editor } from '../edits/editor.ts';
import type { Reader, Store, Writer } from '../store.ts';
import { caughtUp } from './catch-up.ts';
import { firstCopyOf, keepCopy } from './copies.ts';
import { mergeRecords, replaceWithRecords } from './load.ts';
import { MemoryFile, UnreadableFile } from './memory-file.ts';
import { prepareReplacement, recordsOf, signatureOf } from './save.ts';

const NOTE = 'file';
const MAX_REPORTED_LINES = 100;

/** The last state in which the file and the database agreed. It is kept in the database, for all processes. */
interface Agreement {
  file: string;
  revision: number;
  hash?: string;
  signature?: string | undefined;
  damagedLines: number[];
  /** Noted before a new file is renamed into place, so that after a crash we still know it for ours. */
  next?: { revision: number; hash: string; damagedLines: number[] };
}

export interface Pairing {
  path: string;
  /** Identifies the file to the database, and survives moving both together. */
  key: string;
  keepsCopies: boolean;
  log: Log;
}

/** The file changed under us, so the step has to start again. */
export class Overtaken extends Error {}

/** The two directions in which a file and a store are brought into step. Either is safe beside other processes. */
export class FileSync {
  readonly #store: Store;
  readonly #pairing: Pairing;

  constructor(store: Store, pairing: Pairing) {
    this.#store = store;
    this.#pairing = pairing;
  }

  async damagedLines(): Promise<number[]> {
    return (await this.#store.read((graph) => this.#agreement(graph)))?.damagedLines ?? [];
  }

  /** Takes in the file's changes, given its signature of a moment ago. */
  async takeIn(signature: string | undefined): Promise<void> {
    const { path } = this.#pairing;
    if (signature === undefined) return this.#takeInOlderFile();
    if (signature === (await this.#store.read((graph) => this.#agreement(graph)))?.signature) return;
    const file = new MemoryFile(path);
    const hash = await file.hash();
    await this.#store.write(async (graph) => {
      const agreed = await this.#agreement(graph);
      const known = [agreed, agreed?.next].find((state) => state?.hash === hash);
      const { revision, damagedLines } = known ?? (await this.#import(graph, file, agreed));
      if (signatureOf(path) !== signature) throw new Overtaken();
      await this.#agree(graph, { revision, hash, signature, damagedLines });
    });
  }

  /** Rewrites the file if the store is ahead of it. */
  async writeOut(): Promise<void> {
    const { path } = this.#pairing;
    const draft = await this.#store.read(async (graph) => {
      const { revision } = await graph.totals();
      const written = existsSync(path) ? ((await this.#agreement(graph))?.revision ?? 0) : 0;
      return revision === written
        ? undefined
        : { revision, ...(await prepareReplacement(path, recordsOf(graph))) };
    });
    if (!draft) return;
    const { revision, hash, damagedLines } = draft;
    const next = { revision, hash, damagedLines };
    try {
      await this.#store.write(async (graph) => {
        await this.#agree(graph, { revision: 0, damagedLines, ...(await this.#agreement(graph)), next });
      });
      await this.#store.write(async (graph) => {
        const agreed = await this.#agreement(graph);
        const signature = signatureOf(path);
        if (signature !== undefined && signature !== agreed?.signature) throw new Overtaken();
        if (signature !== undefined && agreed && agreed.revision >= revision) return;
        if (agreed?.next?.hash !== hash) throw new Overtaken();
        await draft.commit().catch((error) => {
          // A purge in another process removes drafts, which may hold what it erased.
          throw errorCode(error) === 'ENOENT' ? new Overtaken() : error;
        });
        await this.#agree(graph, { ...next, signature: signatureOf(path) });
      });
    } finally {
      await draft.discard();
    }
  }

  async #import(graph: Writer, file: MemoryFile, agreed: Agreement | undefined) {
    const { path, keepsCopies, log } = this.#pairing;
    const { revision } = await graph.totals();
    const bothChanged = revision !== (agreed?.revision ?? 0);
    const editor = new Editor(graph);
    editor.records = 'removals';
    const records = file.records();
    if (agreed?.hash === undefined) await mergeRecords(editor, records);
    else if (bothChanged) await mergeRecords(editor, caughtUp(graph, agreed.revision, records), 'records');
    else await replaceWithRecords(editor, records);
    const changeId = await editor.conclude('import');

    const isRecoded = file.recodedLines.length > 0;
    const needsCopy =
      bothChanged || isRecoded || agreed?.hash === undefined || !existsSync(firstCopyOf(path));
    const copy = keepsCopies && needsCopy ? await keepCopy(path) : undefined;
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
      revision: bothChanged ? (agreed?.revision ?? 0) : (changeId ?? revision),
      damagedLines: file.damagedLines,
    };
  }

  /** Early versions of the official server called the file memory.json. It is read once, and never written. */
  async #takeInOlderFile(): Promise<void> {
    const { path, log } = this.#pairing;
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

  async #agreement(graph: Reader): Promise<Agreement | undefined> {
    const agreed: Agreement | null = JSON.parse((await graph.note(NOTE)) ?? 'null');
    return agreed?.file === this.#pairing.key ? agreed : undefined;
  }

  #agree(graph: Writer, state: Omit<Agreement, 'file'>): Promise<void> {
    const damagedLines = state.damagedLines.slice(0, MAX_REPORTED_LINES);
    return graph.setNote(NOTE, JSON.stringify({ ...state, damagedLines, file: this.#pairing.key }));
  }
}
