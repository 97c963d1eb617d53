import type { Reader, Writer } from '../../domain/store.ts';
import type { Dispute } from './dispute.ts';

const NOTE = 'file';
export const MAX_REPORTED_LINES = 100;
const MAX_VERSIONS = 500;

/** The last state in which the file and the database agreed. It is kept in the database, for all processes. */
export interface SyncCheckpoint {
  file: string;
  revision: number;
  hash?: string;
  signature?: string | undefined;
  damagedLines: number[];
  /** The revisions that the file has held, oldest first. */
  versions?: number[] | undefined;
  /** The last import that removed something. */
  removal?: number | undefined;
  dispute?: Dispute | undefined;
  /** Noted before a new file is renamed into place, so that after a crash we still know it for ours. */
  next?: { revision: number; hash: string; damagedLines: number[] } | undefined;
}

/** Keeps the checkpoint of the file that `key` identifies. */
export class Checkpoints {
  readonly #key: string;

  constructor(key: string) {
    this.#key = key;
  }

  async read(graph: Reader): Promise<SyncCheckpoint | undefined> {
    const checkpoint: SyncCheckpoint | null = JSON.parse((await graph.note(NOTE)) ?? 'null');
    return checkpoint?.file === this.#key ? checkpoint : undefined;
  }

  save(graph: Writer, state: Omit<SyncCheckpoint, 'file'>): Promise<void> {
    const damagedLines = state.damagedLines.slice(0, MAX_REPORTED_LINES);
    const versions = [...new Set([...(state.versions ?? []), ...(state.hash ? [state.revision] : [])])]
      .sort((one, other) => one - other)
      .slice(-MAX_VERSIONS);
    return graph.setNote(NOTE, JSON.stringify({ ...state, damagedLines, versions, file: this.#key }));
  }
}
