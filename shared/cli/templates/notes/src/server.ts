import type { ServerDefinition } from '@plumbline-mcp/kit';
import manifest from '../package.json' with { type: 'json' };
import type { Dependencies } from './dependencies.ts';
import { reviewNotes } from './prompts.ts';
import { topicNotes } from './resources.ts';
import { addNote } from './tools/add-note.ts';
import { listNotes } from './tools/list-notes.ts';
import { summarizeNotes } from './tools/summarize-notes.ts';

export const server: ServerDefinition<Dependencies> = {
  name: 'my-server',
  title: 'Notes',
  version: manifest.version,
  instructions: 'Keeps short notes by topic. Read the notes on a topic at notes://topics/{topic}.',
  tools: [addNote, listNotes, summarizeNotes],
  resources: [topicNotes],
  prompts: [reviewNotes],
};
