import { defineFeature } from '@plumbline-mcp/kit';
import { listChanges } from './list-changes.ts';
import { purge } from './purge.ts';
import { restore } from './restore.ts';

export const history = defineFeature({
  instructions: 'list_changes and restore undo a deletion; purge erases for good.',
  tools: [listChanges, restore, purge],
});
