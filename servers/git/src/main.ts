import { existsSync } from 'node:fs';
import { errorCode, Queues, ROOTS_OPTION, runServer, toDirectory, UsageError } from '@plumbline-mcp/kit';
import { grants } from './domain/access/grant.ts';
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
    roots: {
      ...ROOTS_OPTION,
      description: "How the client's roots combine with --repository (default: add; within on HTTP).",
    },
    'allow-remote': { description: 'Allow clone, and fetch, pull and push with configured remotes.' },
    'no-undo': { description: 'Record nothing for git_undo.' },
    verbose: { short: 'v', description: 'Log the name of each git command.' },
  },
  examples: ['--repository ~/code/shop', '-r ~/code --read-only', '-r ~/code/shop --allow-remote'],
  open({ values, env, settings, log }) {
    if (values.repository.includes('')) throw new UsageError('--repository is empty. Give it a folder.');
    const configured = values.repository.map(toDirectory);
    const mode = values.roots ?? (settings.http ? 'within' : 'add');
    const takesRoots = mode === 'replace' || mode === 'add';
    if (settings.http && configured.length === 0 && !takesRoots) {
      throw new UsageError('Over HTTP the server must be confined: name a repository with --repository DIR.');
    }
    const startsOpen = !settings.http && configured.length === 0 && mode !== 'within';
    if (startsOpen) {
      const unless = takesRoots ? ' until the client names roots' : '';
      log('warning', `No --repository was given, so every repository on this machine is open${unless}.`);
    }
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
    const services = { runner, layouts: new Layouts(runner), writes: new Queues(), undo };
    const watchers = new Watchers((error) => log('warning', 'watching failed', { code: errorCode(error) }));
    const grantOf = grants(configured, mode, startsOpen);
    return {
      dependenciesFor: async (caller) => ({
        repositories: new Repositories(await grantOf(caller), configured, services),
        watchers,
        allowRemote: values['allow-remote'],
      }),
      close: () => runner.close(),
      extension: {
        onServer(server, connection) {
          // Asks at once, so that roots which are taken away before the first call still close the server.
          if (startsOpen) server.oninitialized = () => void grantOf(connection.callerOf());
        },
      },
    };
  },
});
