import { defineFeature } from '@plumbline-mcp/kit';
import type { Setup } from '../../dependencies.ts';
import { DEFAULT_BOUNDS, Journal } from './journal.ts';
import { undoChange } from './undo-change.ts';

export const undo = defineFeature({
  instructions: 'undo_change reverts a mistake.',
  tools: [undoChange],
  options: {
    'no-undo': { description: 'Keep no undo journal.' },
    'undo-megabytes': {
      value: 'N',
      range: [1, 8192],
      description: 'Size of the undo journal (default 512).',
    },
    'undo-days': { value: 'N', range: [1, 3650], description: 'How long changes can be undone (default 7).' },
  },
  open({ values, settings }, { policy, plans }: Setup) {
    const {
      'undo-megabytes': megabytes = DEFAULT_BOUNDS.megabytes,
      'undo-days': days = DEFAULT_BOUNDS.days,
    } = values;
    const journal = new Journal(policy.journal, plans, { megabytes, days }, !values['no-undo']);
    // Old changes must go even if no new one is ever made, but not while the client waits for the start.
    if (!settings.readOnly) setTimeout(() => journal.prune().catch(() => {}), 2000).unref();
    return { history: journal, journal };
  },
});
