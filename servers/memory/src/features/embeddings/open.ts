import { existsSync } from 'node:fs';
import { toAbsolute, UsageError } from '@plumbline-mcp/kit';
import { endpointEmbedder } from './endpoint.ts';
import { LocalEmbedder } from './local.ts';
import type { Embedder } from './types.ts';

const DEFAULT_LOCAL_MODEL = 'Xenova/all-MiniLM-L6-v2';
const DEFAULT_ENDPOINT_MODEL = 'nomic-embed-text';

export interface EmbeddingSettings {
  /** `local` or a URL. */
  source: string;
  model: string | undefined;
  dataDirectory: string;
  env: NodeJS.ProcessEnv;
}

export function openEmbedder(
  { source, model, dataDirectory, env }: EmbeddingSettings,
  report: (status: string) => void,
): Embedder {
  if (source === 'local') {
    const name = model ?? DEFAULT_LOCAL_MODEL;
    const isFolder = !/^\w[\w.-]*\/\w[\w.-]*$/.test(name) || (model !== undefined && existsSync(name));
    const hub = (env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
    return new LocalEmbedder(
      { model: isFolder ? toAbsolute(name, process.cwd()) : name, isFolder, dataDirectory, hub, env },
      report,
    );
  }
  const url = URL.canParse(source) ? new URL(source) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new UsageError(
      '--embeddings takes local, or a URL such as http://localhost:11434/v1. A key goes in MEMORY_EMBEDDINGS_KEY.',
    );
  }
  report(`every fact and question is sent to ${url.origin}`);
  return endpointEmbedder(url, model ?? DEFAULT_ENDPOINT_MODEL, env.MEMORY_EMBEDDINGS_KEY);
}
