import type { ServerCapabilities } from '@modelcontextprotocol/server';
import type { Log } from '../common/log.ts';
import type { Options, OptionValues } from '../common/options.ts';
import type { Prompt } from '../definitions/prompt.ts';
import type { Resource } from '../definitions/resource.ts';
import type { ServerDefinition } from '../definitions/server.ts';
import type { Tool } from '../definitions/tool.ts';
import type { COMMON_OPTIONS, Settings } from './settings.ts';

/** What a server was started with. */
export interface Launch<Specs extends Options> {
  values: OptionValues<Specs> & OptionValues<typeof COMMON_OPTIONS>;
  /** The subcommand that runs, if any. */
  command?: string;
  positionals: string[];
  env: NodeJS.ProcessEnv;
  settings: Settings;
  log: Log;
  /** The server's definition with its features, and those. */
  server: ServerDefinition<never>;
  features: readonly Feature[];
  /** A folder named after the server, not yet created: `data` is for the user to keep, `state` may be lost. */
  directory(kind: 'data' | 'state'): string;
}

/** A subcommand, such as `export FILE`, which runs in place of serving. */
export interface Command<Specs extends Options> {
  positionals: string;
  description: string;
  /** It listens, so it takes the flags of `--http`. */
  isHttp?: boolean;
  run(launch: Launch<Specs>): void | Promise<void>;
}

type Added<Setup> = Partial<Setup> | (Partial<Setup> & Record<string, unknown>);

/** A part of a server that a fork can leave out. `Setup` is what the server's core lets its features read and replace. */
export interface Feature<Setup = unknown, Specs extends Options = Options> {
  /** The folders of the features that it imports from. They come before it in the list. */
  needs?: string[];
  /** Added to the server's instructions. */
  instructions?: string;
  /** Listed before the core's tools. */
  leadingTools?: Tool<never>[];
  /** One with the name of a tool of the core takes its place. */
  tools?: Tool<never>[];
  /** Applied to every tool of the server. */
  wrapTool?(tool: Tool<never>): Tool<never>;
  resources?: Resource<never>[];
  capabilities?: ServerCapabilities;
  prompts?: Prompt<never>[];
  options?: Specs;
  examples?: string[];
  commands?: Record<string, Command<Specs>>;
  /** Gets the setup as the features before it left it, and returns what it adds or replaces. */
  open?(launch: Launch<Specs>, setup: Setup): Added<Setup> | Promise<Added<Setup>>;
}

/**
 * Defines a feature, so that its `open` and its commands know its flags.
 * @example
 * export const search = defineFeature({ tools: [searchNotes], instructions: 'search_notes finds a note.' });
 */
export function defineFeature<Setup, const Specs extends Options>(feature: Feature<Setup, Specs>): Feature {
  return feature as unknown as Feature;
}

/** Lets each feature change the core's setup, in the order of the list. */
export async function openFeatures<Setup extends object, Specs extends Options>(
  launch: Launch<Specs>,
  core: Setup,
): Promise<Setup> {
  let setup = core;
  for (const feature of launch.features as Feature<Setup, Specs>[])
    setup = { ...setup, ...(await feature.open?.(launch, setup)) };
  return setup;
}

/** All that a server offers with these features. Their `open` must supply what their handlers depend on. */
export function withFeatures<Dependencies>(
  core: ServerDefinition<Dependencies>,
  features: readonly Feature[],
) {
  const all = <Key extends 'leadingTools' | 'tools' | 'resources' | 'prompts'>(key: Key) =>
    features.flatMap((feature): unknown[] => feature[key] ?? []);
  const joined = (own: readonly unknown[] | undefined, added: unknown[]) =>
    added.length > 0 ? [...(own ?? []), ...added] : own;
  const added = all('tools') as Tool<never>[];
  const own = core.tools.map((tool) => added.find(({ name }) => name === tool.name) ?? tool);
  return {
    ...core,
    instructions: [core.instructions, ...features.flatMap(({ instructions }) => instructions ?? [])].join(
      '\n',
    ),
    tools: [...all('leadingTools'), ...own, ...added.filter((tool) => !own.includes(tool))].map((tool) =>
      features.reduce((wrapped, { wrapTool }) => wrapTool?.(wrapped) ?? wrapped, tool as Tool<never>),
    ),
    capabilities: Object.assign({}, core.capabilities, ...features.map(({ capabilities }) => capabilities)),
    resources: joined(core.resources, all('resources')),
    prompts: joined(core.prompts, all('prompts')),
  } as unknown as ServerDefinition<Dependencies>;
}
