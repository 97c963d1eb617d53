import { formatOptions, formatRows, type Options } from '../common/options.ts';
import type { DependenciesFor, ServerDefinition } from '../definitions/server.ts';
import { HTTP_OPTIONS } from '../http/settings.ts';
import type { Extension } from '../protocol/extension.ts';
import { type Command, type Feature, type Launch, withFeatures } from './features.ts';
import { GENERAL_OPTIONS } from './settings.ts';

/** What `open` returns. */
export interface Opened<Dependencies> {
  dependenciesFor: DependenciesFor<Dependencies>;
  /** Answers /readyz: whether calls can succeed just now, such as whether the database is there. */
  isReady?: () => boolean | Promise<boolean>;
  /** Runs after the last call has been answered. */
  close?: () => void | Promise<void>;
  extension?: Extension<Dependencies>;
}

/** A server with its command line. */
export interface Program<Dependencies, Specs extends Options> {
  server: ServerDefinition<Dependencies>;
  /** Each adds its tools, flags and commands. `open` calls `openFeatures`. */
  features?: readonly Feature[];
  options?: Specs;
  /** As the help shows them, such as `[DIRECTORY...]`. Without this, positional arguments are refused. */
  positionals?: string;
  /** First positional arguments that mean `--http`. */
  httpAliases?: readonly string[];
  /** It serves the user's own data, so on HTTP it takes a token even on loopback, and makes one if none is set. */
  needsToken?: boolean;
  /** Argument lists for the help. */
  examples?: string[];
  commands?: Record<string, Command<Specs>>;
  /** Opens what the server depends on, such as a database. It runs once, before any client is served. */
  open(launch: Launch<Specs>): Opened<Dependencies> | Promise<Opened<Dependencies>>;
}

/** The program with all that its features add. */
export function assemble<D, Specs extends Options>(core: Program<D, Specs>): Program<D, Specs> {
  const parts = [core, ...(core.features ?? [])];
  return {
    ...core,
    server: withFeatures(core.server, core.features ?? []),
    options: Object.assign({}, ...parts.map(({ options }) => options)),
    commands: Object.assign({}, ...parts.map(({ commands }) => commands)),
    examples: parts.flatMap(({ examples }) => examples ?? []),
  };
}

export function formatHelp<D, Specs extends Options>(program: Program<D, Specs>): string {
  const { server, options, positionals, examples = [], commands = {} } = program;
  const commandRows = Object.entries(commands).map(
    ([name, { positionals, description }]): [string, string] => [`${name} ${positionals}`, description],
  );
  const sections = [
    `${server.title} ${server.version}, an MCP server`,
    `Usage: ${server.name} [flags] ${positionals ?? ''}`.trimEnd(),
    commandRows.length > 0 && `Commands:\n${formatRows(commandRows)}`,
    options && Object.keys(options).length > 0 && `Flags:\n${formatOptions(options)}`,
    `Flags of every server:\n${formatOptions(GENERAL_OPTIONS)}`,
    `On HTTP (MCP_AUTH_TOKEN sets one shared secret):\n${formatOptions(HTTP_OPTIONS)}`,
    examples.length > 0 && `Examples:\n${examples.map((args) => `  ${server.name} ${args}`).join('\n')}`,
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}
