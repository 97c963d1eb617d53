import type {
  ClientCapabilities,
  LoggingLevel,
  RequestStateCodec,
  ServerContext,
} from '@modelcontextprotocol/server';
import { createRequestStateCodec } from '@modelcontextprotocol/server';
import type { Log } from '../common/log.ts';
import type { Caller, Era } from '../definitions/context.ts';
import type { DependenciesFor, ServerDefinition } from '../definitions/server.ts';
import type { Budget } from '../results/budget.ts';
import type { Host } from '../results/hosts.ts';
import type { Ask } from './questions.ts';
import { CallRecords } from './records.ts';
import type { RoundState } from './rounds.ts';
import { Toolbox, type ToolFilter } from './toolbox.ts';

/** The flags that bear on running a call. */
export interface CallSettings extends ToolFilter {
  maxResultChars: number;
  /** Whether the operator chose `maxResultChars`, which then overrides the host's size. */
  isMaxResultCharsSet?: boolean;
  /** Items in a page of a list method. */
  pageSize: number;
  /** From `--client`. */
  client?: string | undefined;
  /** From `--unattended`. */
  unattended?: boolean;
  /** Signs multi-round state. Replicas must share it; a single process makes up its own. */
  stateSecret: string | undefined;
}

/** A definition with its dependencies and settings: what all calls of one process share. */
export type Runtime<Dependencies> = ReturnType<typeof createRuntime<Dependencies>>;

const randomKey = () => crypto.getRandomValues(new Uint8Array(32));

export function createRuntime<Dependencies>(
  definition: ServerDefinition<Dependencies>,
  dependenciesFor: DependenciesFor<Dependencies>,
  settings: CallSettings,
  log: Log,
) {
  let codec: RequestStateCodec<RoundState> | undefined;
  const stateCodec = () => (codec ??= createRequestStateCodec({ key: settings.stateSecret ?? randomKey() }));
  const toolbox = new Toolbox(definition.tools, settings);
  const calls = new CallRecords();
  return { definition, dependenciesFor, settings, log, toolbox, stateCodec, calls };
}

/** What running a call needs to know of its client. `request` is there because a 2026 client says it all anew each time. */
export interface ClientInfo<Dependencies> {
  readonly service: Runtime<Dependencies>;
  readonly era: Era;
  readonly revision: string;
  /** The subject of its access token. */
  readonly subject: string | undefined;
  capabilitiesOf(request?: ServerContext): ClientCapabilities;
  hostOf(request: ServerContext): Host | undefined;
  /** A new budget for one call. */
  budgetOf(request: ServerContext): Budget;
  /** `askInRounds` is given when the request is one that a 2026 server may answer with a question. */
  callerOf(request?: ServerContext, askInRounds?: Ask): Caller;
  sendLog(request: ServerContext | undefined, level: LoggingLevel, data: unknown): void;
}
