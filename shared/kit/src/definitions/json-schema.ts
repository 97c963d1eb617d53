// Turns a zod schema into the plain JSON Schema that every client and model API accepts. A constraint that some
// reject moves into the description. What has no plain form, such as a union, is listed as it is, with a warning.
// https://modelcontextprotocol.io/specification/2026-07-28/basic#json-schema-usage
import * as z from 'zod';
import { isRecord } from '../common/json.ts';

type JsonSchema = Record<string, unknown>;

const KEPT = ['type', 'title', 'description', 'default', 'enum', 'required', 'pattern', '$ref'];
const BOUNDS = ['minimum', 'maximum', 'minLength', 'maxLength', 'minItems', 'maxItems'];
const SUBSCHEMAS = ['items', 'additionalProperties', 'prefixItems', 'anyOf', 'oneOf', 'allOf', 'not'];

/** Zod spells a format out as a pattern too, and a long one only costs the model context. */
const MAX_FORMAT_PATTERN = 40;

const FORMAT_EXAMPLES: JsonSchema = { date: '2027-03-14', 'date-time': '2027-03-14T09:30:00Z' };

/** Tools share schemas, and converting them is a good part of a start. */
const converted = new WeakMap<z.ZodType, JsonSchema>();

/** `warn` gets the path of each part that is not portable. Results are sent unparsed, so both sides are zod's input. */
export function toJsonSchema(schema: z.ZodType, path: string, warn?: (path: string) => void): JsonSchema {
  const simplify = (given: JsonSchema, path: string): JsonSchema => {
    const { node, rules } = extractRules(given);
    const isPlain = typeof node.type === 'string' && node.type !== 'null' && !node.prefixItems;
    if (!isPlain) warn?.(path);
    const plain: JsonSchema = {};
    for (const key of [...KEPT, ...BOUNDS]) if ((node[key] ?? null) !== null) plain[key] = node[key];
    if (rules.length > 0) plain.description = [node.description, ...rules].filter(Boolean).join(' ');
    for (const key of ['properties', '$defs']) {
      const fields = Object.entries((node[key] ?? {}) as Record<string, JsonSchema>);
      if (!node[key] && !(key === 'properties' && node.type === 'object')) continue;
      const simplified = fields.map(([name, field]) => [name, simplify(field, `${path}.${name}`)]);
      plain[key] = Object.fromEntries(simplified);
    }
    for (const key of SUBSCHEMAS) {
      const child = node[key];
      if (Array.isArray(child)) plain[key] = child.map((option) => simplify(option, path));
      else if (!isRecord(child)) continue;
      else if (key === 'additionalProperties' && Object.keys(child).length === 0) plain[key] = true;
      else plain[key] = simplify(child, `${path}[]`);
    }
    return plain;
  };
  // A root with an `id` would otherwise become a reference, and MCP wants an object there.
  const root = schema.meta()?.id ? schema.clone().meta({ description: schema.description }) : schema;
  const full = converted.get(schema) ?? z.toJSONSchema(root, { io: 'input', unrepresentable: 'any' });
  converted.set(schema, full);
  return simplify(full, path);
}

/** Restates the constraints that are not portable: as portable ones where there are such, else as sentences. */
function extractRules(given: JsonSchema): { node: JsonSchema; rules: string[] } {
  const { format, exclusiveMinimum: above, exclusiveMaximum: below, multipleOf, ...node } = given;
  const step = node.type === 'integer' ? 1 : 0;
  if (typeof above === 'number') node.minimum = above + step;
  if (typeof below === 'number') node.maximum = below - step;
  if (node.minimum === Number.MIN_SAFE_INTEGER) node.minimum = undefined;
  if (node.maximum === Number.MAX_SAFE_INTEGER) node.maximum = undefined;
  if (format && String(node.pattern).length > MAX_FORMAT_PATTERN) node.pattern = undefined;
  const choices = 'const' in node ? [node.const] : (node.enum as unknown[] | undefined);
  node.enum = node.type === 'string' ? choices : undefined;
  const propertyNames = node.propertyNames ?? {};
  const example = FORMAT_EXAMPLES[String(format)];
  const rules = [
    format && `Format: ${format}${example ? `, such as ${example}` : ''}.`,
    above !== undefined && !step && `Greater than ${above}.`,
    below !== undefined && !step && `Less than ${below}.`,
    multipleOf && `A multiple of ${multipleOf}.`,
    choices && !node.enum && `One of ${JSON.stringify(choices)}.`,
    Object.keys(propertyNames).length > 1 && `Keys: ${JSON.stringify(propertyNames)}.`,
  ];
  return { node, rules: rules.filter((rule) => typeof rule === 'string') };
}
