import type { Relation } from '../../domain/model.ts';

export interface Fact {
  text: string;
  /** When it was last stored or changed, as an ISO time. */
  date: string;
  /** When its first wording was stored, where facts can change. */
  since?: string;
}

/** The whole graph, as an exported page holds it. */
export interface Snapshot {
  exportedAt: string;
  entities: { name: string; entityType: string; facts: Fact[] }[];
  relations: Relation[];
}
