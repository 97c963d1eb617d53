import { defineFeature, type Launch, UsageError, UserError } from '@plumbline-mcp/kit';
import { type VectorSetup, withVectors } from './serve.ts';
import { SqliteVectors } from './sqlite-vectors.ts';

const options = {
  embeddings: {
    value: 'local|URL',
    description:
      'Also recall by meaning: with a small model on this machine, or by sending every fact and question to an OpenAI-compatible endpoint.',
  },
  'embeddings-model': {
    value: 'NAME',
    description: "The endpoint's model, or with local a model on Hugging Face or a folder.",
  },
} as const;

export const embeddings = defineFeature({
  needs: ['recall'],
  options,
  examples: ['--embeddings local'],
  commands: {
    setup: {
      positionals: '',
      description: 'Install and try what --embeddings names, so that the first start need not.',
      async run(launch) {
        const say = (text: string): void => void process.stderr.write(`Embeddings: ${text}.\n`);
        const embedder = await embedderOf(launch, say);
        if (!embedder) throw new UsageError('setup needs --embeddings local, or --embeddings URL.');
        try {
          await embedder.started;
          if (embedder.status)
            throw new UserError('Embeddings are not set up. Fix the error above and retry.');
          await embedder.embed(['ready']);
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
      const embedder = await embedderOf(launch, (status) => launch.log('info', `embeddings: ${status}`));
      return withVectors(await onServe(graphs, setup), setup as VectorSetup, embedder);
    },
  }),
});

async function embedderOf(
  { values, env, directory }: Launch<typeof options>,
  report: (status: string) => void,
) {
  const { embeddings: source, 'embeddings-model': model } = values;
  if (source === undefined && model !== undefined)
    throw new UsageError('--embeddings-model needs --embeddings.');
  if (source === undefined) return undefined;
  const { openEmbedder } = await import('./open.ts');
  return openEmbedder({ source, model, dataDirectory: directory('data'), env }, report);
}
