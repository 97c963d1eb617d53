// `npm run mcpb`: a .mcpb of each server, in dist/.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { packMcpb } from '../../kit/bundle/mcpb.js';
import { findServers, ROOT } from '../src/servers.ts';

const destination = join(ROOT, 'dist');
mkdirSync(destination, { recursive: true });
for (const server of findServers()) process.stdout.write(`${packMcpb(server.directory, destination)}\n`);
