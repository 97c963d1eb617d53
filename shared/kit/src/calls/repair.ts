import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { UserError } from '../common/errors.ts';
import { isRecord, orUndefined } from '../common/json.ts';

/** Validation keeps an issue for each wrong value, so their number must be bounded. */
const MAX_VALUES = 1_000_000;
const LIMIT = 'the limit of 1,000,000 items and fields';

/** A key that the schema does not have. */
export interface UnknownArgument {
  /** Such as `edits[0].why`. */
  path: string;
  key: string;
  value: unknown;
}

type Schema = z.core.$ZodType;

/**
 * Reads arguments as models send them: `"3"` for 3, JSON text for a list, `dry_run` for `dryRun`, and a placeholder
 * for an optional argument. What still does not fit is left for validation to report. `size` counts items and fields.
 */
export function repairArguments(inputSchema: Schema, args: unknown) {
  const unknown: UnknownArgument[] = [];
  let size = 0;

  function repair(schema: Schema, given: unknown, path: string): unknown {
    const def = innerDefinition(schema);
    const value = typeof given === 'string' ? fromText(def.type, given) : given;
    if (typeof value !== 'object' || value === null) return value;
    size += Array.isArray(value) ? value.length : Object.keys(value).length;
    if (size > MAX_VALUES)
      throw new UserError(`The arguments are over ${LIMIT}. Send them in several calls.`);
    if (def.type === 'array' && Array.isArray(value)) {
      return value.map((item, index) => repair(def.element, item, `${path}[${index}]`));
    }
    return def.type === 'object' && isRecord(value) ? repairFields(def, value, path && `${path}.`) : value;
  }

  function repairFields({ shape, catchall }: z.core.$ZodObjectDef, fields: object, prefix: string): object {
    const names = Object.keys(shape);
    const repaired = new Map<string, unknown>();
    for (const [key, given] of Object.entries(fields)) {
      const name = Object.hasOwn(shape, key) ? key : names.find((known) => squash(known) === squash(key));
      if (name === undefined) {
        if (catchall && catchall._zod.def.type !== 'never') repaired.set(key, given);
        else unknown.push({ path: prefix + key, key, value: given });
        continue;
      }
      const value = repair(shape[name] as Schema, given, prefix + name);
      if (isPlaceholder(shape[name] as Schema, value)) continue;
      if (repaired.has(name) && !isDeepStrictEqual(repaired.get(name), value)) {
        const problem = `${prefix}${name} is given in two spellings with different values`;
        throw new UserError(`Input validation error: ${problem}. Send it once.`);
      }
      repaired.set(name, value);
    }
    return Object.fromEntries(repaired);
  }

  const value = repair(inputSchema, args, '');
  return { value, unknown, size };
}

/** The type that a value should have, inside wrappers such as `.optional()`, `.default()` and `z.preprocess()`. */
function innerDefinition(schema: Schema): z.core.$ZodTypes['_zod']['def'] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if ('innerType' in def) return innerDefinition(def.innerType);
  if (def.type === 'pipe') return innerDefinition(def.in._zod.def.type === 'transform' ? def.out : def.in);
  return def.type === 'lazy' ? innerDefinition(def.getter()) : def;
}

function fromText(type: string, text: string): unknown {
  if (type === 'number' && /^\s*[+-]?\d+(\.\d+)?(e[+-]?\d+)?\s*$/i.test(text)) return Number(text);
  if (type === 'boolean' && /^\s*(true|false)\s*$/i.test(text)) return /true/i.test(text);
  if (!['array', 'tuple', 'object', 'record'].includes(type)) return text;
  return orUndefined(() => JSON.parse(text)) ?? text;
}

/** Models fill in optional arguments with null, 0 or "". Where the schema has no use for that, it means absent. */
function isPlaceholder(schema: Schema, value: unknown): boolean {
  if (!schema._zod.optin || !(value === null || value === 0 || value === '')) return false;
  // Coercion would accept null by making a 0 or "null" of it.
  const parsed = orUndefined(() => z.safeParse(schema, value));
  const isCoerced = value === null && parsed?.data !== null && 'coerce' in innerDefinition(schema);
  return parsed?.success === false || isCoerced;
}

/** One spelling for `dryRun`, `dry_run` and `--dry-run`. */
export const squash = (key: string): string => key.replaceAll(/[_-]/g, '').toLowerCase();
