import { UserError } from '@plumbline-mcp/kit';
import type { Counts } from '../../../domain/model.ts';
import type { KeptLine, Store, Writer } from '../../../domain/store.ts';
import { decode, linesOf } from '../file/lines.ts';
import type { Progress } from '../file/transfer.ts';
import { ARCHIVE_VERSION, archiveVersion, type Line, parseLine } from './format.ts';

/** Makes a new graph the same as the archived one, or changes nothing. Returns what it then holds. */
export async function importArchive(store: Store, path: string, progress: Progress): Promise<Counts> {
  const refusal = (fault: string): UserError => new UserError(`Nothing was imported: ${fault}`);
  const version = (await archiveVersion(path)) ?? 0;
  if (version > ARCHIVE_VERSION) {
    throw refusal(
      `${path} is of format ${version}, and this server reads up to ${ARCHIVE_VERSION}. Upgrade it.`,
    );
  }
  return store.write(async (graph) => {
    if ((await graph.totals()).revision > 0) {
      throw refusal(
        'this graph has a history of its own, and two cannot be joined. Import into a new database or subject, or export without --with-history to add only the facts.',
      );
    }
    await graph.expectImport();
    const loader = new Loader(graph);
    let number = 0;
    for await (const bytes of linesOf(path)) {
      if (++number % 1000 === 0) progress(number);
      const { text, isRecoded } = decode(bytes);
      if (!text.trim()) continue;
      const line = isRecoded ? undefined : parseLine(text);
      if (line && (await loader.take(line))) continue;
      const fault = isRecoded ? 'is not UTF-8' : 'is damaged, or a line before it is missing';
      throw refusal(`line ${number} of ${path} ${fault}. Export it again.`);
    }
    if (!loader.hasEnded) throw refusal(`${path} is cut off. Export it again.`);
    return graph.totals();
  });
}

class Loader {
  hasEnded = false;
  readonly #graph: Writer;
  readonly #kept: KeptLine[] = [];
  #lines = 0;
  #entityId = 0;
  #changeId = 0;

  constructor(graph: Writer) {
    this.#graph = graph;
  }

  /** False if the line cannot stand where it does. */
  async take(line: Line): Promise<boolean> {
    const isTaken = !this.hasEnded && (await this.#store(line));
    this.#lines++;
    await this.#graph.pace();
    return isTaken;
  }

  async #store([kind, fields]: Line): Promise<boolean> {
    const graph = this.#graph;
    const isBeforeHistory = this.#changeId === 0;
    switch (kind) {
      case 'plumblineMemory':
        await graph.reserveIds(fields.lastIds);
        return this.#lines === 0;
      case 'entity':
        if (!isBeforeHistory || (await graph.entity(fields.name))) return false;
        this.#entityId = (await graph.addEntity(fields)).id;
        return this.#entityId === fields.id;
      case 'observation':
        if (!isBeforeHistory || this.#entityId === 0) return false;
        return (await graph.addObservation(this.#entityId, fields)).id === fields.id;
      case 'relation':
        return isBeforeHistory && (await graph.addRelation(fields))?.id === fields.id;
      case 'kept':
        this.#kept.push({ bytes: Buffer.from(fields.base64, 'base64'), isDamaged: fields.isDamaged });
        return true;
      case 'change':
        if (fields.id <= this.#changeId) return false;
        this.#changeId = await graph.addChange(fields);
        return true;
      case 'entry':
        if (!isBeforeHistory) await graph.addEntry(fields, this.#changeId);
        return !isBeforeHistory;
      case 'end':
        await graph.setKeptLines(this.#kept);
        this.hasEnded = true;
        // Only a graph that was never written to has no history.
        return fields.lines === this.#lines && (!isBeforeHistory || this.#lines === 1);
    }
  }
}
