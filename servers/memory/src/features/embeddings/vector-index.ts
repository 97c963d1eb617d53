// Keeps a graph's vectors in step with its facts, in the background. It reads the history to learn which facts
// changed, and compares a checksum of each text with the one stored beside its vector. Nothing here is in a write's
// way, and all of it can be made again from the graph.
import { setTimeout as sleep } from 'node:timers/promises';
import { counted, messageOf } from '@plumbline-mcp/kit';
import pLimit from 'p-limit';
import type { Store } from '../../domain/store.ts';
import { looseName } from '../../domain/text/words.ts';
import type { Meaning } from '../recall/recall.ts';
import { Matrix, quantize } from './matrix.ts';
import type { Embedder, VectorTable } from './types.ts';

const READ_BATCH = 500;
const EMBED_BATCH = 16;
const MAX_EMBEDDED_LENGTH = 1000;
/** Lets a burst of writes end first. */
const DELAY_MS = 300;
const RETRY_MS = 5000;
/** A question waits this long for a few new facts to be embedded. It does not wait for many. */
const PATIENCE = { ms: 2000, facts: 200 };
const QUERY_TIMEOUT_MS = 5000;

export class VectorIndex {
  readonly #store: Store;
  readonly #table: VectorTable;
  readonly #embedder: Embedder | undefined;
  readonly #matrix = new Matrix();
  readonly #stamps = new Map<number, number>();
  /** Keeps a purge from passing a batch that still holds what it erases. */
  readonly #inTurn = pLimit(1);
  #revision: number | undefined;
  #dimensions: number | undefined;
  #updating: Promise<void> | undefined;
  #timer: NodeJS.Timeout | undefined;
  #behind = 0;
  #failure: string | undefined;
  #isClosed = false;

  constructor(store: Store, table: VectorTable, embedder?: Embedder) {
    this.#store = store;
    this.#table = table;
    this.#embedder = embedder;
  }

  /** Looks for new facts shortly. */
  wake(delayMs = DELAY_MS): void {
    if (!this.#embedder || this.#isClosed) return;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      void this.#update();
    }, delayMs).unref();
  }

  /** Never rejects: without `meaning`, the notice says why recall goes by words. */
  async meaningOf(question: string): Promise<{ meaning?: Meaning; notice?: string }> {
    const embedder = this.#embedder;
    if (!embedder || !question.trim()) return {};
    const byWords = (reason: string) => ({ notice: `Matched by words only, because ${reason}.` });
    if (embedder.status) return byWords(embedder.status);
    try {
      const updating = this.#update();
      for (
        const end = performance.now() + PATIENCE.ms;
        this.#updating && this.#behind <= PATIENCE.facts && performance.now() < end;
      ) {
        await Promise.race([updating, sleep(10)]);
      }
      if (this.#failure && this.#stamps.size === 0) return byWords(this.#failure);
      const [query = []] = await embedder.embed([await this.#withoutNames(question)], QUERY_TIMEOUT_MS);
      if (this.#dimensions && this.#dimensions !== query.length)
        return byWords('the model has changed; restart the server');
      const search = this.#table.search ?? this.#matrix;
      const meaning: Meaning = {
        nearest: async (limit, among) => [...(await search.nearest(query, limit, among)).keys()],
        similarities: (ids) => search.nearest(query, ids.length, new Set(ids)),
      };
      if (!this.#updating && !this.#failure) return { meaning };
      const which = this.#behind > 0 ? counted(this.#behind, 'fact') : 'some facts';
      return {
        meaning,
        notice: `Embeddings are behind, so ${which} matched by words only${this.#failure ? `: ${this.#failure}` : ''}.`,
      };
    } catch (error) {
      return byWords(messageOf(error));
    }
  }

  /** Erases the vectors of texts that the graph no longer has. */
  prune(): Promise<void> {
    return this.#inTurn(async () => {
      const stored = [...(await this.#table.stamps())];
      for (let start = 0; start < stored.length; start += READ_BATCH) {
        const batch = stored.slice(start, start + READ_BATCH);
        const facts = await this.#facts(batch.map(([id]) => id));
        await this.#remove(batch.filter(([id, stamp]) => facts.get(id)?.stamp !== stamp).map(([id]) => id));
      }
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    await this.#inTurn(() => {});
  }

  /** A name says whose facts are meant, which the words settle. In the vector it would drown what is asked. */
  #withoutNames(question: string): Promise<string> {
    return this.#store.read(async (graph) => {
      let text = question.slice(0, MAX_EMBEDDED_LENGTH);
      for (const word of new Set(text.match(/\p{Lu}[\p{L}\p{M}]+/gu))) {
        const loose = looseName(word);
        const [name] = await graph.names(loose, 1);
        if (name === undefined || !`${looseName(name)} `.startsWith(`${loose} `)) continue;
        const rest = name.slice(word.length).replaceAll('_', ' ');
        text = text
          .replaceAll(word + rest, word)
          .replaceAll(`${word}'s`, 'their')
          .replaceAll(new RegExp(`${word}(?!\\p{L})`, 'gu'), 'they');
      }
      return text;
    });
  }

  #update(): Promise<void> {
    this.#updating ??= this.#catchUp()
      .then(
        () => {
          this.#failure = undefined;
        },
        (error) => {
          this.#failure = messageOf(error);
          this.wake(RETRY_MS);
        },
      )
      .finally(() => {
        this.#updating = undefined;
      });
    return this.#updating;
  }

  async #catchUp(): Promise<void> {
    const embedder = this.#embedder;
    await embedder?.started;
    if (!embedder || embedder.status) return;
    if (this.#revision === undefined) {
      await this.#table.open(embedder.model);
      await this.prune();
    }
    while (!this.#isClosed) {
      const { revision, ids } = await this.#changed();
      if (revision === this.#revision) return;
      for (let start = 0; start < ids.length && !this.#isClosed; start += READ_BATCH) {
        this.#behind = ids.length - start;
        const missing = await this.#inTurn(() => this.#load(ids.slice(start, start + READ_BATCH)));
        while (missing.length > 0 && !this.#isClosed) {
          this.#behind = Math.max(0, ids.length - start - READ_BATCH) + missing.length;
          await this.#inTurn(() => this.#embed(embedder, missing.splice(0, EMBED_BATCH)));
        }
      }
      [this.#revision, this.#behind] = [revision, 0];
    }
  }

  /** The facts that may have changed since the last look. */
  #changed(): Promise<{ revision: number; ids: number[] }> {
    return this.#store.read(async (graph) => {
      const { revision, observations } = await graph.totals();
      const ids = new Set<number>();
      let isUnrecorded = this.#revision === undefined;
      for await (const { id, action } of graph.changes({})) {
        if (isUnrecorded || id <= (this.#revision ?? 0)) break;
        isUnrecorded = action === 'import' || action === 'purge';
        for await (const { kind, rowId } of graph.entries(id)) if (kind === 'observation') ids.add(rowId);
      }
      if (!isUnrecorded) return { revision, ids: [...ids] };
      return {
        revision,
        ids: [...new Set([...(await graph.observationIds({}, observations)), ...this.#stamps.keys()])],
      };
    });
  }

  /** Takes up the vectors that are stored already, and returns the ids that lack one, shortest text first. */
  async #load(ids: number[]): Promise<number[]> {
    const facts = await this.#facts(ids);
    const isCurrent = (id: number): boolean => facts.get(id)?.stamp === this.#stamps.get(id);
    for (const row of await this.#table.get(ids.filter((id) => facts.has(id) && !isCurrent(id)))) {
      if (row.stamp === facts.get(row.id)?.stamp) this.#hold(row);
    }
    await this.#remove(ids.filter((id) => this.#stamps.has(id) && !isCurrent(id)));
    // A batch costs as much as its longest text, for each text.
    return [...facts]
      .filter(([id]) => !isCurrent(id))
      .sort(([, one], [, other]) => one.text.length - other.text.length)
      .map(([id]) => id);
  }

  async #embed(embedder: Embedder, ids: number[]): Promise<void> {
    const facts = [...(await this.#facts(ids))];
    if (facts.length === 0) return;
    const vectors = await embedder.embed(facts.map(([, { text }]) => text));
    const rows = facts.map(([id, { stamp }], at) => ({ id, stamp, vector: quantize(vectors[at] ?? []) }));
    await this.#table.put(rows);
    for (const row of rows) this.#hold(row);
  }

  #hold(row: Parameters<Matrix['set']>[0]): void {
    this.#dimensions ??= row.vector.length;
    this.#stamps.set(row.id, row.stamp);
    if (!this.#table.search) this.#matrix.set(row);
  }

  async #remove(ids: number[]): Promise<void> {
    if (ids.length > 0) await this.#table.remove(ids);
    for (const id of ids) {
      this.#stamps.delete(id);
      this.#matrix.delete(id);
    }
  }

  async #facts(ids: number[]): Promise<Map<number, { text: string; stamp: number }>> {
    const rows = await this.#store.read((graph) => graph.observationsById(ids));
    // Endpoints refuse an empty text.
    return new Map(
      rows.map(({ id, text }) => [
        id,
        {
          text: text.slice(0, MAX_EMBEDDED_LENGTH).trim() || '-',
          stamp: process.getBuiltinModule('node:zlib').crc32(text),
        },
      ]),
    );
  }
}
