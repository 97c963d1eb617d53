import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  confine,
  defaultRootsMode,
  logFault,
  ROOTS_OPTION,
  realPathOf,
  runServer,
  toDirectory,
  UsageError,
  unexpandedVariable,
} from '@plumbline-mcp/kit';
import { createRule, type Policy } from './domain/access.ts';
import { Locks } from './domain/change/locks.ts';
import { recover } from './domain/change/recovery.ts';
import { Converter } from './domain/documents/converter.ts';
import { DEFAULT_BOUNDS, Journal } from './domain/undo/journal.ts';
import { Volumes, waitAtMost } from './domain/volumes.ts';
import { Walkers } from './domain/walk/walkers.ts';
import { filesystemServer } from './server.ts';

const FIRST_PRUNE_MS = 2000;

/** An interrupted change may be on a volume that has stalled, so a call waits only this long for its recovery. */
const RECOVERY_WAIT_MS = 3000;

// A call to a stalled volume blocks one of Node's file threads, of which there are only four by default.
process.env.UV_THREADPOOL_SIZE ??= '32';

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
      megabytes: values['undo-megabytes'] ?? DEFAULT_BOUNDS.megabytes,
      days: values['undo-days'] ?? DEFAULT_BOUNDS.days,
    });
    // Old changes must go even if no new one is ever made, but not while the client waits for the start.
    setTimeout(() => journal.prune().catch(() => {}), FIRST_PRUNE_MS).unref();

    // Without the flag, each host has its own page size.
    const maxResultChars = settings.isMaxResultCharsSet ? settings.maxResultChars : undefined;
    const walkers = new Walkers(new URL('./walk.worker.cjs', import.meta.url), { policy, maxResultChars });
    const converter = new Converter(new URL('./convert.worker.cjs', import.meta.url));
    const shared = { policy, walkers, converter, locks: new Locks(), volumes: new Volumes() };
    let recovery: Promise<unknown> | undefined;
    let isRecovering = false;
    const recoverOnce = ({ isChange }: { isChange: boolean }): Promise<unknown> => {
      if (recovery && (isRecovering || !isChange)) return recovery;
      isRecovering = true;
      recovery = waitAtMost(RECOVERY_WAIT_MS, recover({ ...shared, journal }))
        .catch((error) => logFault(log, error))
        .finally(() => {
          isRecovering = false;
        });
      return recovery;
    };
    return {
      dependenciesFor: async (caller) => ({
        ...shared,
        recover: recoverOnce,
        sandbox: await sandboxFor(caller),
        journal: journal.of(caller.subject),
      }),
    };
  },
});
