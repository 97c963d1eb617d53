/** Remembers every result, so its keys must come from the data and not from callers. */
export function memoize<Result, Key = void>(compute: (key: Key) => Result): (key: Key) => Result {
  const results = new Map<Key, Result>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as Result;
  };
}
