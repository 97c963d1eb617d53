import type { Sandbox } from '@plumbline-mcp/kit';
import type { Workspace } from './domain/change/workspace.ts';
import type { Converter } from './domain/documents/converter.ts';
import type { Searchers } from './domain/grep/grep.ts';
import type { Walkers } from './domain/walk/walkers.ts';

export interface Dependencies extends Workspace {
  walkers: Walkers;
  converter: Converter;
  /** Completes the changes of servers that were killed. A read does so only if it is the first call. */
  recover(call: { isChange: boolean }): Promise<unknown>;
}

/** What a handler gets on a worker thread. */
export interface WalkDependencies {
  sandbox: Sandbox;
  searchers: Searchers;
}
