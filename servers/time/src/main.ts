import { runServer } from '@plumbline-mcp/kit';
import { localZoneOf } from './domain/zones.ts';
import { timeServer } from './server.ts';

runServer({
  server: timeServer,
  options: {
    'local-timezone': { value: 'ZONE', description: "The user's time zone (default: the system's)." },
  },
  examples: ['--local-timezone Europe/Lisbon'],
  open({ values, log }) {
    const localZone = localZoneOf(values['local-timezone'], (notice) => log('warning', notice));
    return { dependenciesFor: () => ({ now: Date.now, localZone }) };
  },
});
