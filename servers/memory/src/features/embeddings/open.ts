import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { toAbsolute, UsageError } from '@plumbline-mcp/kit';
import { endpointEmbedder } from './endpoint.ts';
import { LocalEmbedder } from './local.ts';
import { Model } from './model.ts';

const DEFAULT_LOCAL_MODEL = 'Xenova/all-MiniLM-L6-v2';
const DEFAULT_ENDPOINT_MODEL = 'nomic-embed-text';

export interface EmbeddingSettings {
  /** `local`, `off` or a URL. Without one, the local model is used if it is installed. */
  source: string | undefined;
  model: string | undefined;
  dataDirectory: string;
  env: NodeJS.ProcessEnv;
}

export function openModel(
  { source, model, dataDirectory, env }: EmbeddingSettings,
  report: (status: string) => void,
): Model | undefined {
  if (source === 'off') return undefined;
  if (!source || source === 'local') {
    const given = model ?? DEFAULT_LOCAL_MODEL;
    const isFolder = !/^\w[\w.-]*\/\w[\w.-]*$/.test(given) || (model !== undefined && existsSync(given));
    const name = isFolder ? toAbsolute(given, process.cwd()) : given;
    const folder = isFolder ? name : join(dataDirectory, 'embeddings', name.replace('/', '--'));
    if (!source && !model && !existsSync(folder)) return undefined;
    return new Model(
      new LocalEmbedder(name, folder, source && !isFolder ? { env } : undefined, report),
      given,
    );
  }
  const url = URL.canParse(source) ? new URL(source) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new UsageError(
      '--embeddings takes local, off, or a URL such as http://localhost:11434/v1. A key goes in MEMORY_EMBEDDINGS_KEY.',
    );
  }
  report(`every fact and question is sent to ${url.origin}`);
  const name = model ?? DEFAULT_ENDPOINT_MODEL;
  return new Model(endpointEmbedder(url, name, env.MEMORY_EMBEDDINGS_KEY), name);
}
