import { type Launch, type Opened, runServer } from '@plumbline-mcp/kit';
import type { Dependencies } from './dependencies.ts';
import { describeSqlite } from './domain/sqlite/driver.ts';
import { features } from './features/index.ts';
import { graphChooser } from './graphs.ts';
import { memoryServer } from './server.ts';
import { OPTIONS, setUp } from './setup.ts';
import { afterInstall } from './waiting.ts';

runServer({
  server: memoryServer,
  features,
  options: OPTIONS,
  needsToken: true,
  examples: ['--database ~/notes/memory.db'],
  commands: {
    'sqlite-version': {
      positionals: '',
      description: 'Print the version of SQLite in use, and any fault of it that is worked around.',
      run: () => void process.stdout.write(`${describeSqlite()}\n`),
    },
  },
  open(launch) {
    const install: Promise<string> | undefined = Reflect.get(globalThis, 'sqliteInstall');
    return install ? afterInstall(install, () => open(launch)) : open(launch);
  },
});

async function open(launch: Launch<typeof OPTIONS>): Promise<Opened<Dependencies>> {
  const { values, log } = launch;
  const setup = await setUp(launch);
  const graphs = await setup.onServe(await setup.openGraphs(setup), setup);
  log('info', 'opened', { database: graphs.placeOf(undefined) });
  const choice = { isShared: values['shared-graph'], isPerProject: values['graph-per-project'] };
  return { dependenciesFor: graphChooser(graphs, choice), isReady: graphs.isReady, close: graphs.close };
}
