import {
  type Budget,
  excerpt,
  type Pace,
  remainingBudget,
  type SafePath,
  type Sandbox,
  UserError,
} from '@plumbline-mcp/kit';
import { withAdvice } from './errors.ts';
import { lstatIfExists } from './open-file.ts';
import { withSuggestion } from './suggestions.ts';
import type { Converter } from './text/converter.ts';
import { readExcerpt } from './text/excerpt.ts';

export const SEPARATOR = '\n---\n';

/** Less of a file than this is not worth showing: it is better left for another call. */
const MIN_CHARS_PER_FILE = 1500;
const ERROR_SIZE = 400;
const MAX_SHOWN_PATH = 4096;

interface Request {
  given: string;
  open(): Promise<SafePath>;
  need: number;
}

/** One section for each leading path that the budget has room for. Small files come whole, and large ones share the rest. */
export async function readMany(
  { sandbox, converter }: { sandbox: Sandbox; converter?: Converter },
  paths: string[],
  budget: Budget,
  pace: Pace,
): Promise<string[]> {
  const requests: Request[] = [];
  let least = 0;
  for (const given of paths) {
    const open = async () => sandbox.resolve(given);
    const need = budget.sizeOf(`${given}:\n\n${SEPARATOR}`) + (await sizeOr(ERROR_SIZE, open));
    least += Math.min(need, MIN_CHARS_PER_FILE);
    if (least > budget.limit && requests.length > 0) break;
    requests.push({ given: excerpt(given, MAX_SHOWN_PATH), open, need });
  }

  const sections = new Map<Request, string>();
  let left = budget;
  for (const request of requests.toSorted((a, b) => a.need - b.need)) {
    const share = { ...left, limit: Math.floor(left.limit / (requests.length - sections.size)) };
    const section = await readSection(sandbox, converter, request, remainingBudget(share, SEPARATOR), pace);
    sections.set(request, section);
    left = remainingBudget(left, section + SEPARATOR);
    await pace.rest(sections.size);
  }
  return requests.map((request) => sections.get(request) ?? '');
}

async function sizeOr(fallback: number, open: () => Promise<SafePath>): Promise<number> {
  try {
    return (await lstatIfExists(await open()))?.size ?? fallback;
  } catch {
    return fallback;
  }
}

async function readSection(
  sandbox: Sandbox,
  converter: Converter | undefined,
  { given, open }: Request,
  budget: Budget,
  pace: Pace,
): Promise<string> {
  try {
    return `${given}:\n${await readExcerpt(converter, await open(), remainingBudget(budget, `${given}:\n\n`), pace)}\n`;
  } catch (cause) {
    const error = await withSuggestion(withAdvice(cause), sandbox, [given]);
    if (error instanceof UserError) return `${given}: Error - ${error.message}`;
    throw error;
  }
}
