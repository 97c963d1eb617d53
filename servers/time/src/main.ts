import { runServer } from '@plumbline-mcp/kit';
import { RuleWorkers } from './domain/recurrence/workers.ts';
import { findZone, systemZone } from './domain/zones/find.ts';
import type { FoundZone } from './domain/zones/named-zone.ts';
import { timeServer } from './server.ts';

runServer({
  server: timeServer,
  options: {
    'local-timezone': { value: 'ZONE', description: "The user's time zone (default: the system's)." },
  },
  examples: ['--local-timezone Europe/Lisbon', '--http --port 3001'],

  async open({ values, env, log }) {
    // A wrong flag should fail the start. The system's zone can wait for the first call, since finding it is slow.
    const configured = values['local-timezone'];
    let local: FoundZone | undefined = configured ? await findZone(configured, Date.now()) : undefined;
    const localZone = async (): Promise<FoundZone> => {
      local ??= await systemZone(env.TZ, Date.now(), (notice) => log('warning', notice));
      return local;
    };
    const ruleWorkers = new RuleWorkers(new URL('./expand.worker.cjs', import.meta.url));
    const dependencies = { now: Date.now, localZone, ruleWorkers };
    return { dependenciesFor: () => dependencies };
  },
});
