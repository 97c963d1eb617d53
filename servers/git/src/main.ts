import { existsSync } from 'node:fs';
import {
  confine,
  defaultRootsMode,
  openFeatures,
  Queues,
  ROOTS_OPTION,
  runServer,
  STARTUP_FILES_OPTION,
  toDirectory,
  UsageError,
} from '@plumbline-mcp/kit';
import { Layouts } from './domain/access/layouts.ts';
import { Repositories } from './domain/access/repositories.ts';
import { Runner } from './domain/git/runner.ts';
import { features } from './features/index.ts';
import { gitServer } from './server.ts';

runServer({
  server: gitServer,
  features,
  options: {
    repository: {
      short: 'r',
      value: 'DIR',
      repeatable: true,
      description: 'Allow only this repository, or the repositories under this folder.',
    },
    roots: ROOTS_OPTION,
    'allow-startup-files': STARTUP_FILES_OPTION,
    verbose: { short: 'v', description: 'Log the name of each git command.' },
  },
  needsToken: true,
  examples: ['--repository ~/code/shop', '-r ~/code --read-only'],
  async open(launch) {
    const { values, env, settings, log } = launch;
    if (values.repository.includes('')) throw new UsageError('--repository is empty. Give it a folder.');
    const configured = values.repository.map(toDirectory);
    for (const { given, real } of configured) {
      if (!existsSync(real)) log('warning', 'This --repository does not exist yet.', { path: given });
    }

    const runner = new Runner(env, (command, cwd) =>
      log(values.verbose ? 'info' : 'debug', 'git', { command, cwd }),
    );
    // Windows would otherwise run a git.exe that lies in the repository. Set after the runner has copied the
    // environment, so that hooks keep the user's own.
    process.env.NoDefaultCurrentDirectoryInExePath = '1';
    const allowStartupFiles = values['allow-startup-files'];
    const services = await openFeatures(launch, {
      runner,
      layouts: new Layouts(runner),
      writes: new Queues(),
      allowStartupFiles,
    });
    const sandboxFor = confine({ configured, mode: values.roots ?? defaultRootsMode(settings, configured) });
    return {
      dependenciesFor: async (caller) => ({
        ...services,
        repositories: new Repositories(await sandboxFor(caller), configured, services),
      }),
      close: () => runner.close(),
    };
  },
});
