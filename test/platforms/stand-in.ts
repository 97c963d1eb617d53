import { fileURLToPath } from 'node:url';

/** The environment in which a server on Linux behaves as on macOS. */
export const AS_MACOS = {
  NODE_OPTIONS: `--require ${JSON.stringify(fileURLToPath(new URL('as-macos.cjs', import.meta.url)))}`,
};
