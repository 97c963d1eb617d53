// https://modelcontextprotocol.io/specification/2026-07-28/server/resources
import type { Annotations, Icon, Resource as ListedResource } from '@modelcontextprotocol/server';
import { UriTemplate } from '@modelcontextprotocol/server';
import type { Completers, Handler } from './context.ts';

/** `'a' | 'b'` from `'a,b*'`. */
type Names<List> = List extends `${infer Name},${infer Rest}` ? Names<Name> | Names<Rest> : Unstarred<List>;
type Unstarred<Name> = Name extends `${infer Bare}*` ? Bare : Name;

/** The variables of one expression, such as `+path` or `?q,page`. Those of a query are optional. */
type Variables<Expression> = Expression extends `${'?' | '&'}${infer List}`
  ? Partial<Record<Names<List>, string>>
  : Record<
      Names<Expression extends `${'+' | '#' | '.' | '/'}${infer List}` ? List : Expression> & string,
      string
    >;

/** The URI as the client wrote it, and the template's variables, percent-decoded. */
export type ResourceAddress<Template = ''> = Template extends `${string}{${infer Expression}}${infer Rest}`
  ? Variables<Expression> & ResourceAddress<Rest>
  : { uri: string };

/** What reading a resource gives: text, or bytes as base64. */
export type ResourceBody = ({ text: string } | { blob: string }) & {
  mimeType?: string;
  _meta?: Record<string, unknown>;
};

/** Ends a `watch`. A promise is awaited, and any other return value is ignored. */
export type StopWatching = () => unknown;

export interface ResourceConfig<Template, Dependencies> {
  name: string;
  title: string;
  description: string;
  mimeType?: string;
  annotations?: Annotations;
  icons?: Icon[];
  _meta?: Record<string, unknown>;
  /** How long a 2026 client may keep what it read, and whether it may share it. The default is not at all. */
  cache?: { ttlMs: number; cacheScope: 'public' | 'private' };
  /** For a template: up to `limit` of its resources in a stable order, starting after the URI `after`. */
  list?: Handler<{ after: string | undefined; limit: number }, Dependencies, ListedResource[]>;
  complete?: Completers<Exclude<keyof ResourceAddress<Template>, 'uri'> & string, Dependencies>;
  /** Runs while a client is subscribed to this address. Throw a UserError to refuse. */
  watch?: (
    address: ResourceAddress<Template>,
    dependencies: Dependencies,
    changed: () => void,
  ) => StopWatching | Promise<StopWatching>;
}

/** A resource or a template, as `defineResource` returns it. */
export interface Resource<Dependencies> extends ResourceConfig<'', Dependencies> {
  uri: string;
  template: UriTemplate | undefined;
  read: Handler<ResourceAddress, Dependencies, ResourceBody>;
}

/**
 * Defines one resource, or a family of them when `uri` is a template with `{name}`, `{+path}` or `{?query}` in it.
 * @example
 * export const topic = defineResource(
 *   'notes://topics/{topic}',
 *   { name: 'topic', title: 'Notes on a topic', description: 'Oldest first.' },
 *   ({ topic }, { notebook }: Dependencies) => ({ text: notebook.read(topic).join('\n') }),
 * );
 */
export function defineResource<const Template extends string, Dependencies = unknown>(
  uri: Template,
  config: ResourceConfig<NoInfer<Template>, Dependencies>,
  read: Handler<ResourceAddress<NoInfer<Template>>, Dependencies, ResourceBody>,
): Resource<Dependencies> {
  const template = UriTemplate.isTemplate(uri) ? new UriTemplate(uri) : undefined;
  // The variables can be erased, because callbacks only get addresses that their own template matched.
  return { ...config, uri, template, read } as unknown as Resource<Dependencies>;
}
