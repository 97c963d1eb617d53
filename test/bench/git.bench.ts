import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { figure, interleave, ours, printTable, SCALES, scratch, startServer } from './harness.ts';

const CONFIG = { GIT_CONFIG_NOSYSTEM: '1' };
const env = { PATH: process.env.PATH, ...CONFIG };
const numbered = (amount) => Array.from({ length: amount }, (_, index) => `line ${index}\n`).join('');

/** A checked-out repository whose first commit adds `files` files, and whose latest each change one. */
async function repository(files, commits) {
  const cwd = scratch();
  const git = (args, input) => execFileSync('git', args, { cwd, env, input });
  const data = (text) => `data ${text.length}\n${text}\n`;
  const file = (index, text) => `M 100644 inline d${index % 40}/f${index}.txt\n${data(text)}`;
  const commit = (index, changes) =>
    `commit refs/heads/main\ncommitter Ada <ada@example.com> ${1.7e9 + index} +0000\n${data(`Step ${index}`)}${changes}`;
  const stream = [commit(0, Array.from({ length: files }, (_, index) => file(index, numbered(30))).join(''))];
  // Only the latest commits change a file, which makes the history many times quicker to build.
  for (let index = 1; index < commits; index++)
    stream.push(commit(index, index < commits - 100 ? '' : file(0, `${numbered(30)}${index}\n`)));
  git(['init', '--quiet', '--initial-branch=main']);
  git(['fast-import', '--quiet'], stream.join(''));
  git(['reset', '--quiet', '--hard']);
  // Git reads a file again on every status while it is as new as the index.
  await sleep(1100);
  git(['status']);
  return { cwd, git };
}

const CALLS = [
  ['status', 'git_status', {}, ['status']],
  ['log', 'git_log', {}, ['log', '-10']],
  ['show', 'git_show', { revision: 'HEAD' }, ['show', '--no-prefix', 'HEAD']],
  ['diff', 'git_diff', { target: 'HEAD~5' }, ['diff', 'HEAD~5']],
  ['diff that prints nothing', 'git_diff_unstaged', {}, ['diff']],
];

/** The commit ids, the lines of the patch and the verdict of the status, without the wording around them. */
const factsIn = (text) => text.match(/\b[\da-f]{40}\b|^[-+@].*|working tree clean/gm);

/** Runs git from a small process of its own, since starting a program takes longer the larger its parent is. */
function startBareGit(cwd) {
  const script = `process.on('message', (args) => {
    const start = performance.now();
    child_process.execFile('git', args, (_, stdout) => process.send({ ms: performance.now() - start, stdout }));
  })`;
  const child = spawn(process.execPath, ['-e', script], { cwd, env, stdio: [0, 1, 2, 'ipc'] });
  return {
    async run(args) {
      child.send(args);
      return (await once(child, 'message'))[0];
    },
    stop: () => child.disconnect(),
  };
}

async function timeCalls(name, { cwd }) {
  const server = await startServer(ours('git'), ['-r', cwd], CONFIG);
  const git = startBareGit(cwd);
  const rows = [];
  for (const [call, tool, args, command] of CALLS) {
    const contenders = {
      bare: async () => (await git.run(command)).ms,
      served: () => server.call(tool, args),
    };
    const { content } = await contenders.served();
    assert.deepEqual(factsIn(content[0].text), factsIn((await git.run(command)).stdout), call);
    const { bare, served } = await interleave(contenders, { rounds: 101, warmUps: 10 });
    rows.push({
      Repository: name,
      Call: call,
      'Bare git, ms': bare,
      'Ours, ms': served,
      Ratio: served / bare,
      'Target, ms': 1.3 * bare + 2,
      'Peak memory, MB': server.peakMegabytes(),
    });
  }
  git.stop();
  await server.stop();
  return rows;
}

async function timeFirstPage(name, { cwd }, tool, args) {
  const server = await startServer(ours('git'), ['-r', cwd], CONFIG);
  const { ms } = await interleave({ ms: () => server.call(tool, args) }, { rounds: 3 });
  const row = { 'First page of': name, ms, 'Peak memory, MB': server.peakMegabytes(), 'Target, MB': 150 };
  await server.stop();
  return row;
}

const times = await timeCalls('20 files, 20 commits', await repository(20, 20));
const pages = [];
for (const scale of SCALES) {
  const [files, commits, lines] = [2000, 50_000, 300_000].map((amount) => amount * scale);
  const large = await repository(files, commits);
  times.push(...(await timeCalls(`${figure(files)} files, ${figure(commits)} commits`, large)));
  writeFileSync(join(large.cwd, 'big.txt'), numbered(lines));
  large.git(['add', 'big.txt']);
  pages.push(
    await timeFirstPage(`log of ${figure(commits)} commits`, large, 'git_log', { max_count: commits }),
    await timeFirstPage(`diff of ${figure(lines)} lines`, large, 'git_diff_staged', {}),
  );
}
printTable('Git: a call against the same git command spawned from a bare Node process, median of 101', times);
printTable('Git: large results', pages);

/** The same calls with recording on and off. Each pair leaves the repository as it found it. */
async function timeRecording({ cwd, git }) {
  git(['branch', 'other', 'HEAD~1']);
  const start = (...flags) => startServer(ours('git'), ['-r', cwd, ...flags], CONFIG);
  const [recording, plain] = [await start(), await start('--no-undo')];
  const rows = [];
  for (const [name, ...calls] of [
    ['Create and delete a tag', ['git_tag', { name: 'v' }], ['git_tag', { name: 'v', action: 'delete' }]],
    ['Stage and unstage', ['git_add', { files: ['d1/f1.txt'] }], ['git_reset', {}]],
    [
      'Switch and switch back',
      ['git_checkout', { branch_name: 'other' }],
      ['git_checkout', { branch_name: 'main' }],
    ],
  ]) {
    writeFileSync(join(cwd, 'd1/f1.txt'), name);
    const play = (server) => async () => {
      const startedAt = performance.now();
      for (const call of calls) assert.ok(!(await server.call(...call)).isError, name);
      return (performance.now() - startedAt) / calls.length;
    };
    const { on, off } = await interleave(
      { on: play(recording), off: play(plain) },
      { rounds: 31, warmUps: 3 },
    );
    rows.push({
      Calls: name,
      'With --no-undo, ms': off,
      'Recording, ms': on,
      'Added, ms': on - off,
      'Target, ms': 30,
    });
  }
  const { content } = await plain.call('git_log', { oneline: true, max_count: 200 });
  const ratio = content[0].text.length / git(['log', '--oneline', '-200']).length;
  await Promise.all([recording.stop(), plain.stop()]);
  printTable('Git: what recording for undo adds to one call, 2,000 files, median of 31', rows);
  printTable('Git: a one-line log of 200 commits', [{ 'Characters, against --oneline': ratio, Target: 1.2 }]);
}

await timeRecording(await repository(2000, 300));
