import * as z from 'zod';

/** The part of JSON Schema that every client and model API accepts. */
export interface PortableSchema {
  type: 'object' | 'array' | 'string' | 'number' | 'integer' | 'boolean';
  properties?: Record<string, PortableSchema>;
  required?: string[];
  additionalProperties?: true | PortableSchema;
  items?: PortableSchema;
  [keyword: string]: unknown;
}

type JsonSchema = Record<string, unknown>;

const KEPT_KEYWORDS = [
  ...['title', 'description', 'default', 'enum', 'required', 'pattern'],
  ...['minimum', 'maximum', 'minLength', 'maxLength', 'minItems', 'maxItems'],
];

/** Throws on what cannot be said portably (unions, null, recursion), so that its author learns at once. */
export function toPortableSchema(schema: z.ZodType, io: 'input' | 'output', name: string): PortableSchema {
  return simplify(z.toJSONSchema(schema, { io }), name);
}

function simplify(node: JsonSchema, path: string): PortableSchema {
  if (typeof node.type !== 'string' || node.type === 'null' || (node.type === 'array' && !node.items)) {
    throw new TypeError(`${path} must have one plain type: use .optional() or z.enum() in place of a union`);
  }
  const portable = { type: node.type } as PortableSchema;
  for (const keyword of KEPT_KEYWORDS) {
    if (node[keyword] !== undefined && node[keyword] !== null) portable[keyword] = node[keyword];
  }
  if (node.type === 'string' && 'const' in node) portable.enum = [node.const];
  if (node.type !== 'string') delete portable.enum;
  // Zod spells a format out as a long pattern, which only costs the model context.
  if (node.format) delete portable.pattern;
  includeBounds(node, portable);
  if (node.type === 'array') portable.items = simplify(node.items as JsonSchema, `${path}[]`);
  if (node.type === 'object') Object.assign(portable, simplifyFields(node, path));
  return portable;
}

function includeBounds(node: JsonSchema, portable: PortableSchema): void {
  const step = node.type === 'integer' ? 1 : 0;
  if (typeof node.exclusiveMinimum === 'number') portable.minimum = node.exclusiveMinimum + step;
  if (typeof node.exclusiveMaximum === 'number') portable.maximum = node.exclusiveMaximum - step;
  if (portable.minimum === Number.MIN_SAFE_INTEGER) delete portable.minimum;
  if (portable.maximum === Number.MAX_SAFE_INTEGER) delete portable.maximum;
}

function simplifyFields(node: JsonSchema, path: string): Partial<PortableSchema> {
  const fields = Object.entries((node.properties ?? {}) as Record<string, JsonSchema>);
  const properties = Object.fromEntries(
    fields.map(([key, field]) => [key, simplify(field, `${path}.${key}`)]),
  );
  const others = node.additionalProperties as JsonSchema | false | undefined;
  if (!others) return { properties };
  const isUntyped = Object.keys(others).length === 0;
  return { properties, additionalProperties: isUntyped || simplify(others, `${path}.*`) };
}
