// Keeps a graph's vectors in step with its facts, in the background. It reads the history to learn which facts
// changed, and compares a checksum of each text with the one stored beside its vector. Nothing here is in a write's
// way, and all of it can be made again from the graph.
import { setTimeout as sleep } from 'node:timers/promises';
import { counted, messageOf, uptimeMs } from '@plumbline-mcp/kit';
import pLimit from 'p-limit';
import type { Store } from '../../domain/store.ts';
import type { Meaning } from '../recall/recall.ts';
import type { Likeness } from '../recall/succession.ts';
import { cosine, Matrix, quantize } from './matrix.ts';
import type { Model } from './model.ts';
import { withoutNames, withoutSubject } from './texts.ts';
import type { VectorTable } from './types.ts';

const READ_BATCH = 500;
const EMBED_BATCH = 16;
/** Lets a burst of writes end first. */
const DELAY_MS = 300;
/** The wait after a failure doubles from the first to the last. */
const RETRY_MS = { first: 5000, last: 300_000 };
/** A call waits this long for a few new facts to be embedded. It does not wait for many. */
const PATIENCE = { ms: 5000, facts: 200 };

export class VectorIndex {
  readonly #store: Store;
  readonly #table: VectorTable;
  readonly #model: Model | undefined;
  #matrix = new Matrix();
  readonly #stamps = new Map<number, number>();
  /** Keeps a purge from passing a batch that still holds what it erases. */
  readonly #inTurn = pLimit(1);
  #revision: number | undefined;
  #dimensions: number | undefined;
  #updating: Promise<void> | undefined;
  #timer: NodeJS.Timeout | undefined;
  /** When the update under way began, or last got on. */
  #since = 0;
  #retryMs = RETRY_MS.first;
  /** The facts that the model refuses. */
  readonly #refused = new Set<number>();
  #restarts = 0;
  #behind = 0;
  #failure: string | undefined;
  #isClosed = false;

  constructor(store: Store, table: VectorTable, model?: Model) {
    this.#store = store;
    this.#table = table;
    this.#model = model;
  }

  /** Looks for new facts shortly. */
  wake(delayMs = DELAY_MS): void {
    if (!this.#model || this.#isClosed) return;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      void this.#update();
    }, delayMs).unref();
  }

  /** Never rejects: without `meaning`, the notice says why recall goes by words. */
  async meaningOf(question: string): Promise<{ meaning?: Meaning; notice?: string }> {
    const model = this.#model;
    if (!model || !question.trim() || !model.canRead(question)) return {};
    const byWords = (reason: string) => ({ notice: `Matched by words only, because ${reason}.` });
    if (model.embedder.status) return byWords(model.embedder.status);
    try {
      const [query] = await Promise.all([
        this.#store.read((graph) => withoutNames(graph, question)).then((text) => model.question(text)),
        this.#settle(),
      ]);
      if (await this.#restartIfChanged(query)) await this.#settle();
      if (this.#failure && this.#stamps.size === 0) return byWords(this.#failure);
      const { questions: scale } = await model.scales();
      const search = this.#table.search ?? this.#matrix;
      const meaning: Meaning = {
        nearest: async (limit, among) => [...(await search.nearest(query, limit, among)).keys()],
        async similarities(ids) {
          const cosines = await search.nearest(query, ids.length, new Set(ids));
          return new Map([...cosines].map(([id, value]) => [id, scale(value)]));
        },
        likenessOf: (ids) => this.#likenessOf(model, ids),
      };
      if (!this.#updating && !this.#failure) {
        const refused = `The model refuses ${counted(this.#refused.size, 'fact')}, which only words can find.`;
        return this.#refused.size > 0 ? { meaning, notice: refused } : { meaning };
      }
      const which = this.#behind > 0 ? counted(this.#behind, 'fact') : 'some facts';
      return {
        meaning,
        notice: `Embeddings are behind, so ${which} matched by words only${this.#failure ? `: ${this.#failure}` : ''}.`,
      };
    } catch (error) {
      return byWords(messageOf(error));
    }
  }

  /** For facts that were just stored. Never rejects, and does not try a model that has failed. */
  async likenessOf(ids: number[]): Promise<Likeness | undefined> {
    if (!this.#model || this.#model.embedder.status || this.#failure) return undefined;
    await this.#settle();
    return this.#updating || this.#failure ? undefined : this.#likenessOf(this.#model, ids);
  }

  async #likenessOf(model: Model, ids: number[]): Promise<Likeness | undefined> {
    try {
      const { facts: scale } = await model.scales();
      const vectors = new Map((await this.#table.get(ids)).map(({ id, vector }) => [id, vector]));
      return (one, other) => {
        const [a, b] = [vectors.get(one), vectors.get(other)];
        return a && b && scale(cosine(a, b));
      };
    } catch {
      return undefined;
    }
  }

  /** Waits for an update, unless it has much to do or is stuck. */
  async #settle(): Promise<void> {
    const [updating, start] = [this.#update(), uptimeMs()];
    while (
      this.#updating &&
      this.#behind <= PATIENCE.facts &&
      uptimeMs() < Math.min(start, this.#since) + PATIENCE.ms
    )
      await Promise.race([updating, sleep(10)]);
  }

  /** A vector of another length shows that there is another model behind the name. */
  #restartIfChanged({ length }: ArrayLike<number>): Promise<boolean> {
    return this.#inTurn(async () => {
      const hasChanged = this.#dimensions !== undefined && this.#dimensions !== length;
      this.#dimensions = length;
      if (!hasChanged) return false;
      await this.#remove([...this.#stamps.keys()]);
      this.#matrix = new Matrix();
      this.#model?.forget();
      this.#restarts++;
      this.#revision = undefined;
      return true;
    });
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

  #update(): Promise<void> {
    if (this.#updating) return this.#updating;
    this.#since = uptimeMs();
    this.#updating = this.#catchUp()
      .then(
        () => {
          [this.#failure, this.#retryMs] = [undefined, RETRY_MS.first];
        },
        (error) => {
          this.#failure = messageOf(error);
          this.wake(this.#retryMs);
          this.#retryMs = Math.min(RETRY_MS.last, 2 * this.#retryMs);
        },
      )
      .finally(() => {
        this.#updating = undefined;
      });
    return this.#updating;
  }

  async #catchUp(): Promise<void> {
    const model = this.#model;
    await model?.embedder.started;
    if (!model || model.embedder.status) return;
    if (this.#revision === undefined) {
      await this.#table.open(model.id);
      await this.prune();
    }
    while (!this.#isClosed) {
      const restarts = this.#restarts;
      const { revision, ids } = await this.#changed();
      if (revision === this.#revision) return;
      for (let start = 0; start < ids.length && !this.#isClosed; start += READ_BATCH) {
        this.#behind = ids.length - start;
        const missing = await this.#inTurn(() => this.#load(ids.slice(start, start + READ_BATCH)));
        while (missing.length > 0 && !this.#isClosed) {
          this.#behind = Math.max(0, ids.length - start - READ_BATCH) + missing.length;
          await this.#embed(model, missing.splice(0, EMBED_BATCH));
        }
      }
      if (restarts === this.#restarts) [this.#revision, this.#behind] = [revision, 0];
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
        ids: [
          ...new Set([
            ...(await graph.observationIds({}, observations)),
            ...this.#stamps.keys(),
            ...this.#refused,
          ]),
        ],
      };
    });
  }

  /** Takes up the vectors that are stored already, and returns the ids that lack one. */
  async #load(ids: number[]): Promise<number[]> {
    const facts = await this.#facts(ids);
    for (const id of ids) this.#refused.delete(id);
    const isCurrent = (id: number): boolean => facts.get(id)?.stamp === this.#stamps.get(id);
    for (const row of await this.#table.get(ids.filter((id) => facts.has(id) && !isCurrent(id)))) {
      this.#dimensions ??= row.vector.length;
      if (row.stamp === facts.get(row.id)?.stamp && row.vector.length === this.#dimensions) this.#hold(row);
    }
    await this.#remove(ids.filter((id) => this.#stamps.has(id) && !isCurrent(id)));
    return [...facts.keys()].filter((id) => !isCurrent(id));
  }

  async #embed(model: Model, ids: number[]): Promise<void> {
    const facts = [...(await this.#facts(ids))];
    if (facts.length === 0) return;
    const texts = await this.#store.read(async (graph) => {
      const said = [];
      for (const [, { text, entityId }] of facts)
        said.push(withoutSubject(text, (await graph.entity(entityId))?.name ?? ''));
      return said;
    });
    const vectors = await model.facts(texts);
    this.#since = uptimeMs();
    const any = vectors.find(Boolean);
    if (any) await this.#restartIfChanged(any);
    // A purge does not wait for the model, so it may have erased some of these meanwhile.
    await this.#inTurn(async () => {
      if (this.#isClosed) return;
      const now = await this.#facts(ids);
      const rows = facts.flatMap(([id, { stamp }], at) => {
        const vector = vectors[at];
        if (!vector) this.#refused.add(id);
        return vector && now.get(id)?.stamp === stamp ? { id, stamp, vector: quantize(vector) } : [];
      });
      await this.#table.put(rows);
      for (const row of rows) this.#hold(row);
    });
  }

  #hold(row: Parameters<Matrix['set']>[0]): void {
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

  async #facts(ids: number[]): Promise<Map<number, { text: string; entityId: number; stamp: number }>> {
    const rows = await this.#store.read((graph) => graph.observationsById(ids));
    return new Map(
      rows.map(({ id, text, entityId }) => [
        id,
        {
          entityId,
          text,
          stamp: process.getBuiltinModule('node:zlib').crc32(text),
        },
      ]),
    );
  }
}
