import { excerpt, UserError } from '../errors.ts';
import type { Resource, ResourceAddress } from './define.ts';

const MAX_URI_LENGTH = 65_536;

/** The first resource whose URI or template matches. */
export function locate<Dependencies>(
  resources: readonly Resource<Dependencies>[],
  uri: string,
): { resource: Resource<Dependencies>; address: ResourceAddress } {
  for (const resource of uri.length <= MAX_URI_LENGTH ? resources : []) {
    if (resource.uri === uri && !resource.template) return { resource, address: { uri } };
    const variables = resource.template?.match(uri);
    if (!variables) continue;
    const decoded = Object.entries(variables).map(([name, value]) => [name, decode(String(value))]);
    return { resource, address: { ...Object.fromEntries(decoded), uri } };
  }
  throw new UserError(
    `Resource not found: ${excerpt(uri)}. resources/list and resources/templates/list show what there is.`,
    { notFound: true },
  );
}

/** People type URIs too, and leave a literal % as it is. */
function decode(value: string): string {
  try {
    return decodeURIComponent(value);
  } catch {
    return value;
  }
}
