// `npm run hosts`: installs the pinned hosts outside the checkout, and runs this folder's tests where only loopback exists.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const PACKAGES = {
  '@anthropic-ai/claude-code': '2.1.358',
  '@openai/codex': '0.177.3',
  '@google/gemini-cli': '0.72.0',
  'opencode-ai': '1.19.5',
};

if (process.platform !== 'linux') throw new Error('The hosts run in a network namespace, which needs Linux.');

const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'plumbline-mcp');
const directory = join(cache, `hosts-${Object.values(PACKAGES).join('-')}`);
if (!existsSync(join(directory, 'installed'))) {
  mkdirSync(directory, { recursive: true });
  // These two scripts only put the platform's binary in place.
  const allowScripts = {
    '@anthropic-ai/claude-code': true,
    'opencode-ai': true,
    '@github/keytar': false,
    'node-pty': false,
  };
  writeFileSync(join(directory, 'package.json'), JSON.stringify({ dependencies: PACKAGES, allowScripts }));
  execFileSync('npm', ['install', '--prefix', directory, '--no-audit', '--no-fund'], { stdio: 'inherit' });
  writeFileSync(join(directory, 'installed'), '');
}

const vitest = [process.execPath, 'node_modules/vitest/vitest.mjs', 'run', '--project', 'hosts'];
const namespace = process.getuid() === 0 ? ['--net'] : ['--net', '--map-root-user'];
const { status } = spawnSync(
  'unshare',
  [...namespace, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...vitest, ...process.argv.slice(2)],
  {
    cwd: fileURLToPath(new URL('../..', import.meta.url)),
    env: { ...process.env, PATH: `${process.env.PATH}:/usr/sbin:/sbin`, HOSTS_DIRECTORY: directory },
    stdio: 'inherit',
  },
);
process.exit(status ?? 1);
