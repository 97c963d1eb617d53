import {
  createRequestStateCodec,
  type Icon,
  type RequestStateCodec,
  type ServerCapabilities,
} from '@modelcontextprotocol/server';
import type { Caller } from './calls/context.ts';
import { CallRecords } from './calls/records.ts';
import type { RoundState } from './calls/rounds.ts';
import type { Extension } from './extension.ts';
import type { Log } from './log.ts';
import type { Prompt } from './prompts/define.ts';
import type { Resource } from './resources/define.ts';
import { type Budget, createBudget } from './results/budget.ts';
import type { Tool } from './tools/define.ts';
import { Toolbox, type ToolFilter } from './tools/toolbox.ts';

/** What a server offers. One definition serves every protocol revision on every transport. */
export interface ServerDefinition<Dependencies> {
  name: string;
  title: string;
  version: string;
  /** Up to 2,048 characters, essentials first. */
  instructions: string;
  tools: readonly Tool<Dependencies>[];
  resources?: readonly Resource<Dependencies>[];
  prompts?: readonly Prompt<Dependencies>[];
  icons?: Icon[];
  /** Merged into the capabilities that follow from the lists above. */
  capabilities?: ServerCapabilities;
}

/** Runs before each tool, resource, prompt and completion, so it is the one place to confine a caller. */
export type DependenciesFor<Dependencies> = (caller: Caller) => Dependencies | Promise<Dependencies>;

export interface ServiceSettings extends ToolFilter {
  maxResultChars: number;
  pageSize: number;
  /** Signs multi-round state. Replicas must share it; a single process makes up its own. */
  stateSecret: string | undefined;
}

/** A definition with its dependencies and settings: all that the clients of one process share. */
export interface Service<Dependencies> {
  definition: ServerDefinition<Dependencies>;
  dependenciesFor: DependenciesFor<Dependencies>;
  settings: ServiceSettings;
  toolbox: Toolbox<Dependencies>;
  budget: Budget;
  log: Log;
  calls: CallRecords;
  extension: Extension<Dependencies>;
  stateCodec: () => RequestStateCodec<RoundState>;
}

export function createService<Dependencies>(
  definition: ServerDefinition<Dependencies>,
  dependenciesFor: DependenciesFor<Dependencies>,
  settings: ServiceSettings,
  log: Log,
  extension: Extension<Dependencies> = {},
): Service<Dependencies> {
  let codec: RequestStateCodec<RoundState> | undefined;
  return {
    definition,
    dependenciesFor,
    settings,
    log,
    calls: new CallRecords(),
    extension,
    toolbox: new Toolbox(definition.tools, settings),
    budget: createBudget(settings.maxResultChars),
    stateCodec() {
      codec ??= createRequestStateCodec({
        key: settings.stateSecret ?? crypto.getRandomValues(new Uint8Array(32)),
      });
      return codec;
    },
  };
}
