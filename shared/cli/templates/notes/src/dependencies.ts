import type { Notebook } from './domain/notebook.ts';

/** What each tool, resource and prompt is handed. */
export interface Dependencies {
  notebook: Notebook;
}
