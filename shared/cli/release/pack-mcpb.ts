// `npm run mcpb`: a .mcpb of each server, in dist/.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { findServers, ROOT } from '../src/servers.ts';
import { packMcpb } from './mcpb.ts';

const destination = join(ROOT, 'dist');
mkdirSync(destination, { recursive: true });
for (const server of findServers()) process.stdout.write(`${packMcpb(server, destination)}\n`);
