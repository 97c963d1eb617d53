import { execFile, execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { interleave, ours, printTable, scratch, startServer } from './harness.ts';

const CONFIG = { GIT_CONFIG_NOSYSTEM: '1' };
const env = { PATH: process.env.PATH, ...CONFIG };
const numbered = (amount) => Array.from({ length: amount }, (_, index) => `line ${index}\n`).join('');

/** A checked-out repository whose first commit adds `files` files, and whose others each change one. */
function repository(files, commits) {
  const cwd = scratch();
  const git = (args, input) => execFileSync('git', args, { cwd, env, input });
  const data = (text) => `data ${text.length}\n${text}\n`;
  const file = (index, text) => `M 100644 inline d${index % 40}/f${index}.txt\n${data(text)}`;
  const commit = (index, changes) =>
    `commit refs/heads/main\ncommitter Ada <ada@example.com> ${1.7e9 + index} +0000\n${data(`Step ${index}`)}${changes}`;
  const stream = [commit(0, Array.from({ length: files }, (_, index) => file(index, numbered(30))).join(''))];
  for (let index = 1; index < commits; index++)
    stream.push(commit(index, file(0, `${numbered(30)}${index}\n`)));
  git(['init', '--quiet', '--initial-branch=main']);
  git(['fast-import', '--quiet'], stream.join(''));
  git(['reset', '--quiet', '--hard']);
  return { cwd, git };
}

const small = repository(20, 20);
const large = repository(2000, 50_000);
// Git reads a file again on every status while it is as new as the index.
await new Promise((resolve) => setTimeout(resolve, 1100));
for (const { git } of [small, large]) git(['status']);

const CALLS = [
  ['status', 'git_status', {}, ['status']],
  ['log', 'git_log', {}, ['log', '-10']],
  ['show', 'git_show', { revision: 'HEAD' }, ['show', 'HEAD']],
  ['diff', 'git_diff', { target: 'HEAD~5' }, ['diff', 'HEAD~5']],
  ['diff that prints nothing', 'git_diff_unstaged', {}, ['diff']],
];

const times = [];
for (const [name, { cwd }] of Object.entries({ '20 files': small, '2,000 files, 50,000 commits': large })) {
  const server = await startServer(ours('git'), ['-r', cwd], CONFIG);
  for (const [call, tool, args, command] of CALLS) {
    const { bare, served } = await interleave(
      {
        bare: () => promisify(execFile)('git', command, { cwd, env }),
        served: () => server.call(tool, args),
      },
      { rounds: 101, warmUps: 10 },
    );
    times.push({
      Repository: name,
      Call: call,
      'Bare git, ms': bare,
      'Ours, ms': served,
      'Target, ms': 1.3 * bare + 2,
    });
  }
  await server.stop();
}
printTable('Git: a call against the same git command spawned from Node, median of 101', times);

writeFileSync(join(large.cwd, 'big.txt'), numbered(300_000));
large.git(['add', 'big.txt']);
const pages = [];
for (const [page, tool, args] of [
  ['log of 50,000 commits', 'git_log', { max_count: 50_000 }],
  ['diff of 300,000 lines', 'git_diff_staged', {}],
]) {
  const server = await startServer(ours('git'), ['-r', large.cwd], CONFIG);
  const { ms } = await interleave({ ms: () => server.call(tool, args) }, { rounds: 3 });
  pages.push({ 'First page of': page, ms, 'Peak memory, MB': server.peakMegabytes(), 'Target, MB': 150 });
  await server.stop();
}
printTable('Git: large results', pages);

const server = await startServer(ours('git'));
const { tools } = await server.request('tools/list');
await server.stop();
printTable('Git: the tool list', [
  { Tools: tools.length, Bytes: JSON.stringify(tools).length, Target: 20_000 },
]);
