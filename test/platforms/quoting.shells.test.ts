// The README's commands, typed into each shell that is there. They run in a checkout with the real package scripts,
// whose build does nothing and whose command prints its arguments.
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { needs, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { ROOT } from '../contract/servers.ts';

const read = (name) => readFileSync(join(ROOT, name), 'utf8');

const COMMANDS = [...read('README.md').matchAll(/^```sh\n(.*?)^```/gms)]
  .flatMap(([, block]) => block.trim().split('\n'))
  .filter((command) => command !== 'npm test');

const SHELLS = {
  bash: (line) => ['bash', ['-c', line]],
  PowerShell: (line) => ['pwsh', ['-NoProfile', '-Command', `${line}; exit $LASTEXITCODE`]],
  cmd: (line) => ['cmd', ['/d', '/c', ...line.split(' ')]],
};

function typeInto(shell, line, bin = 'console.log(JSON.stringify(process.argv.slice(2)))') {
  const { name, scripts } = JSON.parse(read('package.json'));
  const cwd = temporaryDirectory({
    'package.json': JSON.stringify({
      name,
      type: 'module',
      scripts: { start: scripts.start, build: 'exit 0' },
    }),
    'package-lock.json': '{"packages":{}}',
    'node_modules/.package-lock.json': '{"packages":{}}',
    'shared/cli/bin.cjs': bin,
    // As on Windows, PowerShell finds npm as a script. It then takes the first -- for itself.
    'shims/npm.ps1': '& (Get-Command npm -CommandType Application)[0] @args',
  });
  for (const path of ['shared/cli/checkout', 'shared/cli/sqlite-addon.cjs'])
    cpSync(join(ROOT, path), join(cwd, path), { recursive: true });
  const inherited = Object.entries(process.env).filter(([key]) => !/^(npm_|INIT_CWD$|PATH$)/i.test(key));
  const PATH = `${join(cwd, 'shims')}${delimiter}${process.env.PATH}`;
  const quiet = {
    POWERSHELL_TELEMETRY_OPTOUT: '1',
    POWERSHELL_UPDATECHECK: 'Off',
    npm_config_update_notifier: 'false',
  };
  const env = { ...Object.fromEntries(inherited), ...quiet, PATH };
  return spawnSync(...SHELLS[shell](line), { cwd, env, encoding: 'utf8' });
}

describe.each(Object.keys(SHELLS))('%s', (shell) => {
  test.for(COMMANDS)('%s', (command, { skip }) => {
    if (shell === 'bash') needs('POSIX programs');
    const { error, stdout, stderr } = typeInto(shell, command);
    skip(error?.code === 'ENOENT', `needs ${shell}`);
    const typed = command.replace(/^(npm start( -s --)?|node \S+) ?/, '') || 'demo';
    // Only some shells expand ~, so the servers do.
    const arrived = JSON.parse(stdout.trim().split('\n').at(-1) || '[]').map((word) =>
      word.replace(/.*[\\/](?=projects$)/, '~/'),
    );
    expect(arrived, stderr).toEqual(typed.split(' '));
  });
});

test.for([
  ['filesystem . --read-only --deny .env', '--read-only and --deny'],
  ['config claude-desktop time --write', '--write'],
  ['config claude-desktop git -r . --no-undo', '--repository and --no-undo'],
])('PowerShell loses the flags of %s, and that is refused', ([words, flags], { skip }) => {
  const bin = `require(${JSON.stringify(join(ROOT, 'shared/cli/bin.cjs'))})`;
  const { error, status, stderr } = typeInto('PowerShell', `npm start -s -- ${words}`, bin);
  skip(error?.code === 'ENOENT', 'needs PowerShell');
  expect([status, stderr]).toEqual([2, expect.stringContaining(`npm kept ${flags} for itself`)]);
});
