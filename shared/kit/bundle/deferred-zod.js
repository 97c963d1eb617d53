// The zod that the SDK gets in a bundle. The SDK defines thousands of schemas when it is imported, which is a quarter of
// a server's start, and a server uses a few dozen. Here each is an empty object until something looks at it, and then
// becomes the ordinary schema that zod would have made. A server's own schemas do not pass through here.
import * as z from 'zod';

export * from 'zod';

/** The methods that the SDK chains while it defines schemas. Any other property builds the schema. */
const CHAINED = new Set(['optional', 'extend', 'int', 'min', 'max', 'loose', 'strict', 'merge', 'catch']);

const HOT_USES = 50;

/** @type {WeakMap<object, () => z.ZodType>} */
const recipes = new WeakMap();

const UNBUILT = new Proxy(
  {},
  {
    has: (_, key) => key === '_zod' || key === '~standard',
    get: (_, key, schema) =>
      CHAINED.has(String(key)) ? defer((...args) => build(schema)[key](...args)) : build(schema)[key],
  },
);

/** @param {any} schema */
function build(schema) {
  const twin = recipes.get(schema)?.();
  if (!twin) return schema;
  recipes.delete(schema);
  // In place, since zod tells schemas apart by identity.
  const { constr, def } = twin._zod;
  Object.setPrototypeOf(schema, constr.prototype);
  Reflect.apply(constr, schema, [def]);
  let uses = 0;
  // Zod generates code for an object when it first parses one, which does not pay for the few messages of a start.
  /** @type {z.ZodType['safeParse']} */
  const safeParse = (value, params) =>
    z.safeParse(schema, value, ++uses < HOT_USES ? { jitless: true, ...params } : params);
  return Object.defineProperty(schema, 'safeParse', { value: safeParse });
}

/** @param {(...args: any[]) => z.ZodType} create */
function defer(create) {
  return (/** @type {unknown[]} */ ...args) => {
    const schema = Object.create(UNBUILT);
    recipes.set(schema, () => create(...args));
    return schema;
  };
}

export const boolean = defer(z.boolean);
export const discriminatedUnion = defer(z.discriminatedUnion);
export const literal = defer(z.literal);
export const looseObject = defer(z.looseObject);
export const number = defer(z.number);
export const object = defer(z.object);
export const optional = defer(z.optional);
export const string = defer(z.string);
export const union = defer(z.union);
export const unknown = defer(z.unknown);
const deferredEnum = defer(z.enum);

export { deferredEnum as enum };
