import { excerpt } from '@plumbline-mcp/kit';
import type { Relation } from './model.ts';

export const quote = (text: string): string => JSON.stringify(excerpt(text, 120));

export const describeRelation = ({ from, relationType, to }: Relation): string =>
  [from, relationType, to].map(quote).join(' → ');

export const sentences = (...parts: (string | false | undefined)[]): string | undefined =>
  parts.filter(Boolean).join(' ') || undefined;
