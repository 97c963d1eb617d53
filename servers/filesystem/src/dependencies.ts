import type { Sandbox } from '@plumbline-mcp/kit';
import type { Shared, Workspace } from './domain/change/workspace.ts';
import type { Converter } from './domain/text/converter.ts';
import type { Walkers } from './domain/walk/walkers.ts';

/** What all callers share. A feature's `open` may replace any of it, and add more. */
export interface Setup extends Shared {
  walkers: Walkers;
  converter?: Converter;
}

export interface Dependencies extends Setup, Workspace {}

/** What a handler gets on a worker thread. */
export interface WalkDependencies {
  sandbox: Sandbox;
}
