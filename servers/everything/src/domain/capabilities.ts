const MAX_FEATURES = 100;
const MAX_DEPTH = 4;

/** A client's capabilities as dotted names: `{ roots: { listChanged: true } }` is `roots` and `roots.listChanged`. */
export function declaredFeatures(capabilities: unknown): string[] {
  const features = pathsIn(capabilities, 1).filter((path) => !/^(extensions|experimental)$/.test(path));
  // An elicitation capability that names no mode predates URL mode, and means forms.
  const isBare =
    features.includes('elicitation') && !features.some((path) => /^elicitation\.(form|url)$/.test(path));
  return (isBare ? ['elicitation.form', ...features] : features).slice(0, MAX_FEATURES);
}

function pathsIn(value: unknown, depth: number): string[] {
  if (typeof value !== 'object' || value === null || Array.isArray(value) || depth > MAX_DEPTH) return [];
  return Object.entries(value).flatMap(([name, inner]) => {
    if (inner !== true && (typeof inner !== 'object' || inner === null)) return [];
    return [name, ...pathsIn(inner, depth + 1).map((path) => `${name}.${path}`)];
  });
}
