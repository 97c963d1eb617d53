import fc from 'fast-check';
import { awkwardNumber, awkwardText, wrongValue } from './awkward.ts';
import { staysHome } from './scenes.ts';

const weighted = (...choices) =>
  fc.oneof(
    ...choices.filter(([, arbitrary]) => arbitrary).map(([weight, arbitrary]) => ({ weight, arbitrary })),
  );

const oneOf = (values) => values.length > 0 && fc.constantFrom(...values);

/** Each `[name, value]` in some arguments, at any depth. The items of a list have its name. */
function* fieldsOf(value, name) {
  yield [name, value];
  if (value === null || typeof value !== 'object') return;
  for (const [key, field] of Object.entries(value)) yield* fieldsOf(field, Array.isArray(value) ? name : key);
}

/** Makes arguments for a scene. Most are valid or nearly so, since the rest get no further than validation. */
export function generatorsFor({ calls, words, homes, pinned }) {
  const toured = calls
    .flatMap(([, args]) => [...fieldsOf(args)])
    .filter(([, value]) => typeof value === 'string');
  const isSafe = (text) => staysHome(text, homes);
  const word = fc.constantFrom(...words, ...homes, ...toured.map(([, value]) => value));
  const spoiled = fc.tuple(word, awkwardText, fc.constantFrom('', '', '/', ' '), fc.boolean());
  const text = weighted(
    [4, word],
    [3, awkwardText],
    [2, spoiled.map(([good, bad, gap, isFirst]) => (isFirst ? good + gap + bad : bad + gap + good))],
  ).filter(isSafe);

  function fitting(schema, name) {
    if (schema.enum) return fc.constantFrom(...schema.enum);
    switch (schema.type) {
      case 'string': {
        const usual = toured.flatMap(([key, value]) => (key === name && isSafe(value) ? [value] : []));
        return weighted([1, oneOf(usual)], [1, text]);
      }
      case 'integer':
      case 'number': {
        const edges = [schema.minimum, schema.maximum].filter((edge) => edge !== undefined);
        return weighted([4, fc.integer({ min: 0, max: 12 })], [2, oneOf(edges)], [2, awkwardNumber]);
      }
      case 'boolean':
        return fc.boolean();
      case 'array':
        return fc.array(anyFor(schema.items ?? {}, name), { maxLength: 4 });
      case 'object':
        return objectFor(schema);
      default:
        return wrongValue;
    }
  }

  function anyFor(schema, name) {
    if (Object.hasOwn(pinned, name)) return pinned[name];
    const value = fitting(schema, name);
    const asText = schema.type !== 'string' && value.map((each) => JSON.stringify(each));
    return weighted([30, value], [1, asText], [1, wrongValue]);
  }

  function objectFor({ properties = {}, required = [] }) {
    const fields = Object.entries(properties).map(([name, schema]) => {
      const value = anyFor(schema, name);
      if (Object.hasOwn(pinned, name)) return [name, value];
      const [present, absent] = required.includes(name)
        ? [50, 1]
        : [1, /cursor|repo_path|Hash/.test(name) ? 12 : 2];
      return [name, weighted([present, value], [absent, fc.constant(undefined)])];
    });
    const unknown = weighted([30, fc.constant({})], [1, fc.constant(JSON.parse('{"__proto__":1,"":[]}'))]);
    return fc
      .tuple(fc.record(Object.fromEntries(fields)), unknown)
      .map(([known, more]) => ({ ...known, ...more }));
  }

  return { text, objectFor, anyFor };
}
