import { existsSync } from 'node:fs';
import {
  confine,
  defaultRootsMode,
  errorCode,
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
import { Watchers } from './domain/watchers.ts';
import { gitServer } from './server.ts';

runServer({
  server: gitServer,
  options: {
    repository: {
      short: 'r',
      value: 'DIR',
      repeatable: true,
      description: 'Allow only this repository, or the repositories under this folder.',
    },
    roots: ROOTS_OPTION,
    'allow-startup-files': STARTUP_FILES_OPTION,
    'allow-remote': { description: 'Allow clone, and fetch, pull and push with configured remotes.' },
    'no-undo': { description: 'Record nothing for git_undo.' },
    verbose: { short: 'v', description: 'Log the name of each git command.' },
  },
  needsToken: true,
  examples: ['--repository ~/code/shop', '-r ~/code --read-only', '-r ~/code/shop --allow-remote'],
  open({ values, env, settings, log }) {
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
    const undo = values['no-undo'] ? undefined : new Map<string, number>();
    const services = {
      runner,
      layouts: new Layouts(runner),
      writes: new Queues(),
      undo,
      allowStartupFiles: values['allow-startup-files'],
    };
    const watchers = new Watchers((error) => log('warning', 'watching failed', { code: errorCode(error) }));
    const sandboxFor = confine({ configured, mode: values.roots ?? defaultRootsMode(settings, configured) });
    return {
      dependenciesFor: async (caller) => ({
        repositories: new Repositories(await sandboxFor(caller), configured, services),
        watchers,
        allowRemote: values['allow-remote'],
      }),
      close: () => runner.close(),
    };
  },
});
