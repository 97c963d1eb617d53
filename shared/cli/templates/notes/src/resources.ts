import { defineResource } from '@plumbline-mcp/kit';
import type { Dependencies } from './dependencies.ts';

export const topicNotes = defineResource(
  'notes://topics/{topic}',
  {
    name: 'topic-notes',
    title: 'Notes on a topic',
    description: 'The notes on one topic, oldest first.',
    mimeType: 'text/plain',
    complete: { topic: (typed, { notebook }: Dependencies) => notebook.topics(typed) },
    watch: ({ topic }, { notebook }: Dependencies, changed) =>
      notebook.onChange((changedTopic) => {
        if (changedTopic === topic) changed();
      }),
  },
  ({ topic }, { notebook }: Dependencies) => ({ text: notebook.read(topic).join('\n') }),
);
