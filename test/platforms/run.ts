// `npm run platforms [part...]`: the tests that need another system, or what stands in for one. See docs/platforms.md.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { ROOT, SERVERS } from '../contract/servers.ts';
import { CAN_MOUNT } from '../expected-skips.ts';

const TOOLS = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'plumbline-platforms');
const VITEST = [
  'node_modules/vitest/vitest.mjs',
  'run',
  ...['quick', 'long', 'contract', 'stress', 'shells'].flatMap((suite) => ['--project', suite]),
  '--maxWorkers',
  '2',
];

const ONE_TOUR = "^(?!'[a-z-]+' )|v2 client.*modern.*stdio";

const NAMESPACES = ['unshare', '--map-root-user', '--mount', '--net'];
const ON_VOLUME = ['unshare', '--mount', '--pid', '--kill-child', '--mount-proc', 'test/platforms/volume.sh'];
const NODE_22 = join(TOOLS, 'node/bin/node');

const notInstalled = (...tools) =>
  tools.some((tool) => !existsSync(join(TOOLS, `${tool}.done`))) && 'run ".ci/platforms install" first';

function refusal(what, [command, ...args]) {
  const { status, stderr, error } = spawnSync(command, args, { cwd: ROOT, encoding: 'utf8' });
  return status !== 0 && `${what} (${error?.message ?? stderr.trim().split('\n')[0]})`;
}

const onVolume = (kind, tests) => ({
  obstacle: () => refusal('this machine cannot mount it', [...ON_VOLUME, kind, 'true']),
  node: [...ON_VOLUME, kind, process.execPath],
  tests,
});

const PARTS = {
  wine: {
    obstacle: () =>
      notInstalled('wine', 'windows_node', 'windows_packages') ||
      refusal('this machine refuses a namespace', [...NAMESPACES, 'mount', '--bind', '/usr', '/usr']),
    node: [...NAMESPACES, 'test/platforms/wine.sh', TOOLS],
    // Each start of a server takes seconds here, so the tours are played in one era and transport only.
    tests: ['platforms/windows', 'platforms/quoting', 'contract/tour', '--testNamePattern', ONE_TOUR],
    // No git for Windows is to be had from Debian or conda-forge.
    env: { SERVERS: SERVERS.flatMap(({ name }) => (name === 'git' ? [] : name)).join() },
  },
  // Its driver caches each spelling of a name apart, which git does not survive.
  exfat: onVolume('exfat', ['platforms/letter-case', '--testNamePattern', '^filesystem']),
  zfs: onVolume('zfs', ['platforms/letter-case', 'git/test/guard']),
  shells: {
    obstacle: () => false,
    node: [process.execPath],
    tests: ['platforms/quoting'],
    env: {
      PATH: `${process.env.PATH}${delimiter}${join(TOOLS, 'powershell/bin')}`,
      DOTNET_ROOT: join(TOOLS, 'powershell/lib/dotnet'),
    },
  },
  sqlite: {
    // An addon that was built for another Node does not load, and the server then takes Node's own SQLite.
    obstacle: () =>
      notInstalled('node') ||
      (!refusal('', [NODE_22, '-e', "new (require('better-sqlite3'))(':memory:')"]) &&
        'the addon would be used: install with another Node than 22'),
    node: [NODE_22],
    tests: ['servers/memory', '--exclude', '**/local-model*'],
  },
};

const everyPart = process.platform === 'linux' ? Object.keys(PARTS) : ['shells'];
const chosen = process.argv.length > 2 ? process.argv.slice(2) : everyPart;
const unknown = chosen.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) throw new Error(`There is no part ${unknown}. Choose from ${Object.keys(PARTS).join(', ')}.`);

const outcomes = chosen.map((name) => {
  const {
    obstacle,
    node: [command, ...args],
    tests,
    env,
  } = PARTS[name];
  const reason = obstacle();
  const isExpected = !CAN_MOUNT && ['exfat', 'zfs'].includes(name);
  if (reason && process.env.FORBID_SKIPS && !isExpected) process.exitCode = 1;
  if (reason) return `${name}: SKIPPED, ${reason}`;
  const startedAt = performance.now();
  const { status } = spawnSync(command, [...args, ...VITEST, ...tests], {
    cwd: ROOT,
    // What a part leaves out, another runs.
    env: { ...process.env, FORBID_SKIPS: '', ...env },
    stdio: 'inherit',
  });
  if (status !== 0) process.exitCode = 1;
  return `${name}: ${status === 0 ? 'passed' : 'FAILED'} in ${Math.round((performance.now() - startedAt) / 1000)} s`;
});
process.stdout.write(`\n${outcomes.join('\n')}\n`);
