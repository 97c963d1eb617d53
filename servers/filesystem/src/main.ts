import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  confine,
  defaultRootsMode,
  ROOTS_OPTION,
  realPathOf,
  runServer,
  toDirectory,
} from '@plumbline-mcp/kit';
import { createRule, type Policy } from './domain/access.ts';
import { Locks } from './domain/change/locks.ts';
import { WorkerPool } from './domain/grep/worker-pool.ts';
import { MEBIBYTE } from './domain/sizes.ts';
import { Journal } from './domain/undo/journal.ts';
import { filesystemServer } from './server.ts';

const DAY_MS = 86_400_000;
const FIRST_PRUNE_MS = 2000;

runServer({
  server: filesystemServer,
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
    'no-undo': { description: 'Keep no undo journal.' },
    'undo-megabytes': {
      value: 'N',
      range: [1, 8192],
      description: 'Size of the undo journal (default 512).',
    },
    'undo-days': { value: 'N', range: [1, 3650], description: 'How long changes can be undone (default 7).' },
  },
  examples: ['~/projects', '~/notes --read-only-dir ~/reference --deny .env', '--read-only ~/projects'],

  open({ values, positionals, directory, settings, log }) {
    const policy: Policy = {
      writable: positionals.filter(Boolean).map(toDirectory),
      readOnly: values['read-only-dir'].filter(Boolean).map(toDirectory),
      deny: values.deny.filter(Boolean),
      allowGitWrites: values['allow-git-writes'],
      journal: realPathOf(join(directory('state'), 'undo')),
    };
    const configured = [...policy.writable, ...policy.readOnly];
    for (const { real } of configured) {
      if (!existsSync(real))
        log('warning', 'this directory does not exist, and will work once it does', { real });
    }
    const mode = values.roots ?? defaultRootsMode(settings);
    const sandboxFor = confine({ configured, mode, rule: createRule(policy) });

    const journal = new Journal({
      directory: policy.journal,
      isOn: !values['no-undo'] && !settings.readOnly,
      maxBytes: (values['undo-megabytes'] ?? 512) * MEBIBYTE,
      maxAgeMs: (values['undo-days'] ?? 7) * DAY_MS,
    });
    // Old changes must go even if no new one is ever made, but not while the client waits for the start.
    setTimeout(() => journal.prune().catch(() => {}), FIRST_PRUNE_MS).unref();

    const searchers = new WorkerPool(new URL('./grep.worker.cjs', import.meta.url));
    const shared = { policy, searchers, locks: new Locks() };
    return {
      dependenciesFor: async (caller) => ({
        ...shared,
        sandbox: await sandboxFor(caller),
        journal: journal.of(caller.subject),
      }),
    };
  },
});
