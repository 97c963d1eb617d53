import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** One call that shows a server at work. `{directory}` and `{page}` stand for a scratch folder and a local web page. */
export interface Demo {
  args: string[];
  tool: string;
  arguments: Record<string, unknown>;
}

export interface InstalledServer {
  name: string;
  description: string;
  bundle: string;
  demo: Demo | undefined;
}

/** The package's root, which is three folders above both src/ and dist/. */
export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));

export function findServers(): InstalledServer[] {
  return readdirSync(join(ROOT, 'servers')).flatMap((name) => {
    const bundle = join(ROOT, 'servers', name, 'dist/main.cjs');
    if (!existsSync(bundle)) return [];
    const manifest = JSON.parse(readFileSync(join(ROOT, 'servers', name, 'package.json'), 'utf8'));
    return [{ name, description: manifest.description, bundle, demo: manifest.plumbline?.demo }];
  });
}
