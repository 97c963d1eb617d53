// `npm run dev -- <server> [args]`: runs one server of this checkout from its source, and again after each save.
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { ensureBuilt } from './ensure-built.js';

const servers = new URL('../../../servers/', import.meta.url);
const [name = ''] = process.argv.splice(2, 1);
if (!readdirSync(servers).includes(name)) {
  process.stderr.write(
    `Name a server, as in: npm run dev -- time. There are ${readdirSync(servers).join(', ')}.\n`,
  );
  process.exit(2);
}
ensureBuilt({ sqlite: name === 'memory', bundles: false });
process.chdir(fileURLToPath(new URL(name, servers)));
await import('../../kit/bundle/dev.js');
