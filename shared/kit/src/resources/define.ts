import {
  type Annotations,
  type Icon,
  type Resource as ListedResource,
  UriTemplate,
} from '@modelcontextprotocol/server';
import type { CallContext } from '../calls/context.ts';
import type { Completers } from '../completion.ts';

type VariablesOf<Template> = Template extends `${string}{${infer Name}}${infer Rest}`
  ? (Name extends `+${infer Bare}` ? Bare : Name) | VariablesOf<Rest>
  : never;

/** The URI as the client wrote it, and the template's variables, percent-decoded. */
export type ResourceAddress<Template = never> = { uri: string } & Record<VariablesOf<Template>, string>;

export type ResourceBody = ({ text: string } | { blob: string }) & {
  mimeType?: string;
  _meta?: Record<string, unknown>;
};

export type StopWatching = () => void | Promise<void>;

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
  list?: (
    page: { after: string | undefined; limit: number },
    dependencies: Dependencies,
    ctx: CallContext,
  ) => ListedResource[] | Promise<ListedResource[]>;
  complete?: Completers<VariablesOf<Template>, Dependencies>;
  /** Runs while a client is subscribed to this address. Throw a UserError to refuse. */
  watch?: (
    address: ResourceAddress<Template>,
    dependencies: Dependencies,
    changed: () => void,
  ) => StopWatching | Promise<StopWatching>;
}

type Reader<Template, Dependencies> = (
  address: ResourceAddress<Template>,
  dependencies: Dependencies,
  ctx: CallContext,
) => ResourceBody | Promise<ResourceBody>;

export interface Resource<Dependencies> extends ResourceConfig<never, Dependencies> {
  uri: string;
  template: UriTemplate | undefined;
  read: Reader<never, Dependencies>;
}

/** Defines one resource, or a family of them when `uri` is a template with `{name}` or `{+path}` in it. */
export function defineResource<const Template extends string, Dependencies = unknown>(
  uri: Template,
  config: ResourceConfig<NoInfer<Template>, Dependencies>,
  read: Reader<NoInfer<Template>, Dependencies>,
): Resource<Dependencies> {
  const template = UriTemplate.isTemplate(uri) ? new UriTemplate(uri) : undefined;
  // Safe to forget the variables here: callbacks only ever get addresses that their own template matched.
  return { ...config, uri, template, read } as unknown as Resource<Dependencies>;
}
