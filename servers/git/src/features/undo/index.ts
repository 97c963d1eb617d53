import { defineFeature } from '@plumbline-mcp/kit';
import { gitUndo } from './git-undo.ts';
import { recording } from './recorder.ts';
import { finishUndoFirst } from './undo.ts';

export const undo = defineFeature({
  instructions: 'git_undo with id "last" takes back the latest changing call, but not a push.',
  tools: [gitUndo],
  options: { 'no-undo': { description: 'Record nothing for git_undo.' } },
  open: ({ values }) => ({ startRecording: values['no-undo'] ? undefined : recording(finishUndoFirst) }),
});
