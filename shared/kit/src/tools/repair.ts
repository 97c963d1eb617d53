import { isDeepStrictEqual } from 'node:util';
import { UserError } from '../errors.ts';
import type { PortableSchema } from './portable-schema.ts';

/** Validation makes a note of each wrong value, so their number must be bounded. */
const MAX_VALUES = 1_000_000;

interface Findings {
  /** Keys that the schema does not know, as paths such as `edits[0].why`. */
  ignored: string[];
  /** How many items and fields there are, at any depth. */
  size: number;
}

/** Reads arguments as models send them. What still does not fit is left for validation to report. */
export function repairArguments(schema: PortableSchema, given: unknown): Findings & { value: unknown } {
  const findings: Findings = { ignored: [], size: 0 };
  const value = repair(schema, given, '', findings);
  return { value, ...findings };
}

function count(findings: Findings, values: number): void {
  findings.size += values;
  if (findings.size <= MAX_VALUES) return;
  throw new UserError(
    `The arguments are over the limit of ${MAX_VALUES.toLocaleString('en')} items and fields. Send them in several calls.`,
  );
}

function repair(schema: PortableSchema, given: unknown, path: string, findings: Findings): unknown {
  const value = typeof given === 'string' ? fromText(schema.type, given) : given;
  const { items } = schema;
  if (items && Array.isArray(value)) {
    count(findings, value.length);
    return value.map((item, index) => repair(items, item, `${path}[${index}]`, findings));
  }
  return schema.type === 'object' && isRecord(value) ? repairFields(schema, value, path, findings) : value;
}

function fromText(type: PortableSchema['type'], text: string): unknown {
  switch (type) {
    case 'number':
    case 'integer':
      return /^\s*[+-]?\d+(\.\d+)?(e[+-]?\d+)?\s*$/i.test(text) ? Number(text) : text;
    case 'boolean':
      return /^\s*(true|false)\s*$/i.test(text) ? /true/i.test(text) : text;
    case 'array':
    case 'object':
      try {
        return JSON.parse(text);
      } catch {
        return text;
      }
    default:
      return text;
  }
}

function repairFields(
  { properties = {}, required = [], additionalProperties }: PortableSchema,
  fields: Record<string, unknown>,
  path: string,
  findings: Findings,
): Record<string, unknown> {
  count(findings, Object.keys(fields).length);
  const repaired = new Map<string, unknown>();
  const pathOf = (key: string): string => (path ? `${path}.${key}` : key);
  for (const [key, given] of Object.entries(fields)) {
    const name = Object.hasOwn(properties, key) ? key : Object.keys(properties).find(spelledLike(key));
    const schema = name === undefined ? undefined : properties[name];
    if (name === undefined || schema === undefined) {
      if (additionalProperties) repaired.set(key, given);
      else findings.ignored.push(pathOf(key));
    } else if (given !== null || required.includes(name)) {
      const value = repair(schema, given, pathOf(name), findings);
      if (repaired.has(name) && !isDeepStrictEqual(repaired.get(name), value)) {
        throw new UserError(
          `Input validation error: ${pathOf(name)} is given in two spellings with different values. Send it once.`,
        );
      }
      repaired.set(name, value);
    }
  }
  return Object.fromEntries(repaired);
}

const squash = (key: string): string => key.replaceAll(/[_-]/g, '').toLowerCase();

function spelledLike(key: string): (name: string) => boolean {
  const squashed = squash(key);
  return (name) => squash(name) === squashed;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
