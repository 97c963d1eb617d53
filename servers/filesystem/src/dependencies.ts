import type { Sandbox } from '@plumbline-mcp/kit';
import type { Workspace } from './domain/change/workspace.ts';
import type { Converter } from './domain/documents/converter.ts';
import type { Searchers } from './domain/grep/grep.ts';
import type { Journal } from './domain/undo/journal.ts';
import type { Walkers } from './domain/walk/walkers.ts';

export interface Dependencies extends Workspace {
  walkers: Walkers;
  converter: Converter;
  journal: Journal;
}

/** What a handler gets on a worker thread. */
export interface WalkDependencies {
  sandbox: Sandbox;
  searchers: Searchers;
}
