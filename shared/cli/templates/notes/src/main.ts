import { runServer } from '@plumbline-mcp/kit';
import { Notebook } from './domain/notebook.ts';
import { server } from './server.ts';

runServer({
  server,
  options: {
    'max-notes': { value: 'N', range: [1, 100_000], description: 'Most notes to keep (default 1000).' },
  },
  examples: ['--max-notes 50', '--http --port 3001'],

  open({ values }) {
    const dependencies = { notebook: new Notebook(values['max-notes'] ?? 1000) };
    return { dependenciesFor: () => dependencies };
  },
});
