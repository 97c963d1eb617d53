import { asPage, DESTROYS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { MAX_NAME_LENGTH, MAX_OBSERVATION_LENGTH, MAX_QUERY_LENGTH } from '../domain/limits.ts';
import { wellFormed } from '../domain/text/words.ts';

/** Names or quotes something that may be stored. */
export const text = z.string().overwrite(wellFormed);

// As refinements, so that the limits cost no room in the tool list.
const upTo = (max: number, advice: string) =>
  text.refine((value) => value.length <= max, `is longer than ${max} characters; ${advice}`);

export const newName = upTo(MAX_NAME_LENGTH, 'put the details in observations');
export const newObservation = upTo(MAX_OBSERVATION_LENGTH, 'split it into several');
export const query = upTo(MAX_QUERY_LENGTH, 'ask for less');

export const relation = z.object({ from: text, to: text, relationType: text });
export const entity = z.object({ name: text, entityType: text, observations: z.array(text) });
export const observationsOf = z.object({ entityName: text, observations: z.array(text) });

export const cursor = z.string().optional();
export const limit = z.int().min(1).optional();
export const notice = z.string().optional();
export const changeId = z.int().optional();

/** Its items stay open: see the README for the fields that only some pages have. */
export const graphPage = z.object({
  entities: z.array(entity.loose() as typeof entity),
  relations: z.array(relation.loose() as typeof relation),
  totalEntities: z.int().optional(),
  totalObservations: z.int().optional(),
  totalRelations: z.int().optional(),
  nextCursor: cursor,
  notice,
});

export const deletion = z.object({ success: z.boolean(), message: z.string(), deleted: z.int(), changeId });

export const REMOVES = { ...DESTROYS, idempotentHint: true } as const;

export const date = z
  .string()
  .refine(
    (time) => /^\d{4}-\d\d-\d\d/.test(time) && !Number.isNaN(Date.parse(time)),
    'is not a date such as 2026-05-01',
  );

/** The result of a read that has paged itself. */
export const pageResult = async <Page extends object>(page: Promise<Page>) =>
  asPage({ structuredContent: await page });
