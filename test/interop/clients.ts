// The example clients: how each is built, outside the checkout, and what its SDK is known to get wrong.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const SOURCES = fileURLToPath(new URL('../../servers/everything/clients', import.meta.url));
const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'plumbline-mcp/interop');

const python = join(CACHE, 'python/bin/python');
const cargo = (command, ...rest) => [
  'cargo',
  command,
  '--quiet',
  '--locked',
  '--target-dir',
  join(CACHE, 'rust'),
  ...rest,
];

export const OAUTH = ['authorization', 'token-refresh', 'more-scope'];

/** `failures` and the `oauth` steps that pass must match the scorecard exactly, and the table in docs/client-checks.md. */
export const CLIENTS = [
  {
    language: 'python',
    build: [
      ['python3', '-m', 'venv', join(CACHE, 'python')],
      [
        python,
        '-m',
        'pip',
        'install',
        '--quiet',
        '--disable-pip-version-check',
        '-r',
        'requirements.txt',
        'ruff==0.17.8',
        'mypy==2.5.0',
      ],
    ],
    lint: [
      [python, '-m', 'ruff', 'check', '--quiet', '--no-cache'],
      [python, '-m', 'ruff', 'format', '--quiet', '--diff', '--no-cache'],
      [python, '-m', 'mypy', '--strict', '--cache-dir', join(CACHE, 'mypy'), 'client.py'],
    ],
    command: [python, join(SOURCES, 'python/client.py')],
    oauth: OAUTH,
    failures: { http: ['not-json'], stdio: [] },
  },
  {
    language: 'go',
    build: [['go', 'build', '-buildvcs=false', '-o', join(CACHE, 'go/client')]],
    lint: [
      ['go', 'vet'],
      ['sh', '-c', '! gofmt -d . | grep .'],
    ],
    command: [join(CACHE, 'go/client')],
    oauth: ['authorization', 'more-scope'],
    failures: {
      http: ['not-json', 'bad-schema', 'cursor-loop', 'cursor-loop-followed'],
      stdio: ['not-json', 'bad-schema', 'cursor-loop', 'cursor-loop-followed'],
    },
  },
  {
    language: 'rust',
    build: [cargo('build')],
    lint: [['cargo', 'fmt', '--check'], cargo('clippy', '--', '--deny', 'warnings')],
    command: [join(CACHE, 'rust/debug/example-client')],
    oauth: OAUTH,
    failures: { http: ['unknown-id', 'bad-schema'], stdio: ['bad-schema'] },
  },
];
