import { defineFeature, type Launch, UsageError, UserError } from '@plumbline-mcp/kit';
import { type VectorSetup, withVectors } from './serve.ts';
import { SqliteVectors } from './sqlite-vectors.ts';

const options = {
  embeddings: {
    value: 'local|off|URL',
    description:
      'Recall by meaning. By default a local model is used if it is installed; local also installs it. A URL of an OpenAI-compatible endpoint is sent every fact and question.',
  },
  'embeddings-model': {
    value: 'NAME',
    description: "The endpoint's model, or with local a model on Hugging Face or a folder.",
  },
} as const;

export const embeddings = defineFeature({
  needs: ['recall'],
  options,
  examples: ['setup', '--embeddings off'],
  commands: {
    setup: {
      positionals: '',
      description: 'Install and try the local model, or what --embeddings names.',
      async run(launch) {
        const say = (text: string): void => void process.stderr.write(`Embeddings: ${text}.\n`);
        const model = await modelOf(launch, say, 'local');
        if (!model) throw new UsageError('With --embeddings off there is nothing to set up.');
        const { embedder } = model;
        try {
          await embedder.started;
          if (embedder.status)
            throw new UserError('Embeddings are not set up. Fix the error above and retry.');
          await model.facts(['ready']);
          say('ready');
        } finally {
          await embedder.close();
        }
      },
    },
  },
  open: (launch, { onServe }: VectorSetup) => ({
    vectorsOf(graphs, subject) {
      if (graphs.placeOf(subject).includes('://'))
        throw new UsageError('On PostgreSQL, embeddings need the pgvector feature.');
      return new SqliteVectors(`${graphs.placeOf(subject)}.vectors`);
    },
    async onServe(graphs, setup) {
      const model = await modelOf(launch, (status) => launch.log('info', `embeddings: ${status}`));
      return withVectors(await onServe(graphs, setup), setup as VectorSetup, model);
    },
  }),
});

async function modelOf(
  { values, env, directory }: Launch<typeof options>,
  report: (status: string) => void,
  byDefault?: string,
) {
  const { openModel } = await import('./open.ts');
  const [source, model] = [values.embeddings || byDefault, values['embeddings-model']];
  return openModel({ source, model, dataDirectory: directory('data'), env }, report);
}
