/** Turns texts into vectors. */
export interface Embedder {
  /** Changes whenever the vectors would. */
  readonly model: string;
  /** Why it cannot answer yet, if it cannot. */
  readonly status: string | undefined;
  /** Settles when it can answer, or has failed to start. */
  readonly started: Promise<void>;
  embed(texts: string[], timeoutMs?: number): Promise<number[][]>;
  close(): Promise<void>;
}

export interface VectorRow {
  /** The observation's. */
  id: number;
  /** A checksum of the text that the vector was made from. */
  stamp: number;
  /** Scaled so that its largest component is ±127. */
  vector: Int8Array;
}

/** Where the vectors of one graph are kept, apart from the graph so that no write waits for them. */
export interface VectorTable {
  /** Makes the table if need be, and drops the vectors of any other model. */
  open(model: string): Promise<void>;
  /** By id, for every row. Empty if there is no table. */
  stamps(): Promise<Map<number, number>>;
  get(ids: number[]): Promise<VectorRow[]>;
  put(rows: VectorRow[]): Promise<void>;
  remove(ids: number[]): Promise<void>;
  /** Set after `open` where the database can search, so that the vectors need not be held in memory. */
  search?: VectorSearch | undefined;
}

export interface VectorSearch {
  /** The `limit` nearest rows, as their cosines by id. */
  nearest(query: number[], limit: number, among?: Set<number>): Promise<Map<number, number>>;
}
