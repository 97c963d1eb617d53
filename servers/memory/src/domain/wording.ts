import { counted, excerpt } from '@plumbline-mcp/kit';
import type { Counts, Relation } from './model.ts';

export const quote = (text: string): string => JSON.stringify(excerpt(text, 120));

export const describeRelation = ({ from, relationType, to }: Relation): string =>
  [from, relationType, to].map(quote).join(' → ');

export const describeCounts = ({ entities, observations, relations }: Counts): string =>
  `${counted(entities, 'entity', 'entities')}, ${counted(observations, 'observation')} and ${counted(relations, 'relation')}`;

export const sentences = (...parts: (string | false | undefined)[]): string | undefined =>
  parts.filter(Boolean).join(' ') || undefined;
