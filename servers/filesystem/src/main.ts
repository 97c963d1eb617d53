import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  confine,
  defaultRootsMode,
  openFeatures,
  ROOTS_OPTION,
  realPathOf,
  runServer,
  STARTUP_FILES_OPTION,
  toDirectory,
  UsageError,
  unexpandedVariable,
} from '@plumbline-mcp/kit';
import { createRule, type Policy } from './domain/access.ts';
import { Locks } from './domain/change/locks.ts';
import { Plans } from './domain/change/plans.ts';
import { Recovery } from './domain/change/recovery.ts';
import { Volumes, waitAtMost } from './domain/volumes.ts';
import { Walkers } from './domain/walk/walkers.ts';
import { features } from './features/index.ts';
import { filesystemServer } from './server.ts';

const PRUNE_AFTER_MS = 2000;

/** How long the start waits for interrupted changes to be completed. Calls wait for the rest. */
const RECOVERY_WAIT_MS = 1000;

// A call to a stalled volume blocks one of Node's file threads, of which there are only four by default.
process.env.UV_THREADPOOL_SIZE ??= '32';

runServer({
  server: filesystemServer,
  features,
  positionals: '[DIRECTORY...]',
  options: {
    roots: ROOTS_OPTION,
    'read-only-dir': {
      value: 'DIRECTORY',
      repeatable: true,
      description: 'Allow reading here, but no change.',
    },
    deny: {
      value: 'GLOB',
      repeatable: true,
      description: 'Hide and protect what matches, such as .env or *.pem.',
    },
    'allow-git-writes': { description: 'Allow changes inside .git.' },
    'allow-startup-files': STARTUP_FILES_OPTION,
  },
  needsToken: true,
  examples: ['~/projects', '~/notes --read-only-dir ~/reference --deny .env', '--read-only ~/projects'],

  async open(launch) {
    const { values, positionals, directory, settings, log } = launch;
    for (const flag of ['deny', 'read-only-dir'] as const) {
      // With a variable in place of its first folder, either would protect nothing.
      const fault = values[flag]
        .map((path) => unexpandedVariable(/^[^\\/]+(?=[\\/])/.exec(path)?.[0] ?? ''))
        .find(Boolean);
      if (fault) throw new UsageError(`--${flag}: ${fault}`);
    }
    const policy: Policy = {
      writable: positionals.filter(Boolean).map(toDirectory),
      readOnly: values['read-only-dir'].filter(Boolean).map(toDirectory),
      deny: values.deny.filter(Boolean),
      allowGitWrites: values['allow-git-writes'],
      allowStartupFiles: values['allow-startup-files'],
      isReadOnly: settings.readOnly,
      journal: realPathOf(join(directory('state'), 'undo')),
      cache: realPathOf(join(directory('state'), 'cache')),
    };
    const configured = [...policy.writable, ...policy.readOnly];
    for (const { real } of configured) {
      if (!existsSync(real))
        log('warning', 'this directory does not exist, and will work once it does', { real });
    }
    const mode = values.roots ?? defaultRootsMode(settings, configured);
    const sandboxFor = confine({ configured, mode, rule: createRule(policy) });

    const plans = new Plans(join(policy.journal, 'pending'));
    // Not while the client waits for the start.
    if (!settings.readOnly) setTimeout(() => plans.prune().catch(() => {}), PRUNE_AFTER_MS).unref();

    // Without the flag, each host has its own page size.
    const maxResultChars = settings.isMaxResultCharsSet ? settings.maxResultChars : undefined;
    const walkers = new Walkers({ policy, maxResultChars });
    const shared = await openFeatures(launch, {
      policy,
      plans,
      walkers,
      locks: new Locks(),
      volumes: new Volumes(),
    });
    const recovery = new Recovery(shared, log);
    await waitAtMost(
      RECOVERY_WAIT_MS,
      recovery.beforeRead(configured.map(({ real }) => real)).catch(() => {}),
    );
    return {
      dependenciesFor: async (caller) => ({
        ...shared,
        recovery,
        sandbox: await sandboxFor(caller),
      }),
    };
  },
});
