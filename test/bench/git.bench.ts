import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { figure, interleave, official, ours, printTable, SCALES, scratch, startServer } from './harness.ts';

const CONFIG = { GIT_CONFIG_NOSYSTEM: '1' };
const IDENTITY = { 'user.name': 'Ada', 'user.email': 'ada@example.com' };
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
  for (const entry of Object.entries(IDENTITY)) git(['config', ...entry]);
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
  ['show', 'git_show', { revision: 'HEAD' }, ['show', 'HEAD']],
  ['diff', 'git_diff', { target: 'HEAD~5' }, ['diff', 'HEAD~5']],
  ['diff that prints nothing', 'git_diff_unstaged', {}, ['diff']],
  ['staged diff', 'git_diff_staged', {}, ['diff', '--cached']],
  ['branch', 'git_branch', { branch_type: 'local' }, ['branch']],
];

/** The commit ids, the lines of the patch, the branch and the verdict of the status, without the wording around them. */
const factsIn = (text) => text.match(/\b[\da-f]{40}\b|^(?!---|\+\+\+)[-+@*].*|working tree clean/gm);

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
  const [server, peer] = await Promise.all(
    [ours, official].map((side) => startServer(side('git'), ['-r', cwd], CONFIG)),
  );
  const git = startBareGit(cwd);
  const rows = [];
  for (const [call, tool, args, command] of CALLS) {
    const contenders = {
      bare: async () => (await git.run(command)).ms,
      served: () => server.call(tool, { repo_path: cwd, ...args }),
      theirs: () => peer.call(tool, { repo_path: cwd, ...args }),
    };
    for (const { content } of [await contenders.served(), await contenders.theirs()]) {
      assert.deepEqual(factsIn(content[0].text), factsIn((await git.run(command)).stdout), call);
    }
    const { bare, served, theirs } = await interleave(contenders, { rounds: 51, warmUps: 10 });
    rows.push({
      Repository: name,
      Call: call,
      'Ours, ms': served,
      'Official, ms': theirs,
      'Times faster': theirs / served,
      'Bare git, ms': bare,
      'Target, ms': 1.3 * bare + 2,
      'Our peak, MB': server.peakMegabytes(),
    });
  }
  git.stop();
  await Promise.all([server.stop(), peer.stop()]);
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
printTable(
  'Git: a call, beside the official server and the same command spawned from a bare Node process, median of 51',
  times,
);
printTable('Git: large results', pages);

/** The official server's five changing calls. Each server has a repository of its own, and must leave it alike. */
async function timeChanges(files) {
  const sides = { recording: [ours('git')], plain: [ours('git'), '--no-undo'], theirs: [official('git')] };
  for (const [side, [program, ...flags]] of Object.entries(sides)) {
    const { cwd, git } = await repository(files, 300);
    git(['branch', 'other', 'HEAD~1']);
    sides[side] = { cwd, git, server: await startServer(program, ['-r', cwd, ...flags], CONFIG) };
  }
  const edit = ({ cwd }, round) => writeFileSync(join(cwd, 'd1/f1.txt'), `Round ${round}\n`);
  const stage = (side, round) => {
    edit(side, round);
    side.git(['add', 'd1/f1.txt']);
  };
  const rows = [];
  for (const [tool, argumentsFor, prepare] of [
    ['git_checkout', (round) => ({ branch_name: round % 2 ? 'other' : 'main' })],
    ['git_add', () => ({ files: ['d1/f1.txt'] }), edit],
    ['git_reset', () => ({}), stage],
    ['git_commit', (round) => ({ message: `Round ${round}` }), stage],
    ['git_create_branch', (round) => ({ branch_name: `round${round}` })],
  ]) {
    const play = (side) => async (round) => {
      prepare?.(side, round);
      const startedAt = performance.now();
      await side.server.call(tool, { repo_path: side.cwd, ...argumentsFor(round) });
      return performance.now() - startedAt;
    };
    const contenders = Object.entries(sides).map(([name, side]) => [name, play(side)]);
    const { recording, plain, theirs } = await interleave(Object.fromEntries(contenders), {
      rounds: 21,
      warmUps: 3,
    });
    const states = Object.values(sides).map(
      ({ git }) => `${git(['status', '-sb'])}${git(['branch', '--format=%(refname) %(tree)'])}`,
    );
    assert.equal(new Set(states).size, 1, tool);
    rows.push({
      Files: files,
      Call: tool,
      'Ours, ms': recording,
      'With --no-undo, ms': plain,
      'Official, ms': theirs,
      'Times faster': theirs / recording,
      'Target, times': 0.6,
      'Added by recording, ms': recording - plain,
      'Target, ms': 30,
    });
  }
  await Promise.all(Object.values(sides).map(({ server }) => server.stop()));
  return rows;
}

printTable('Git: a changing call, median of 21', [...(await timeChanges(20)), ...(await timeChanges(2000))]);

/** An undo of a checkout that changed 100 files, beside git's own checkout back. */
async function timeUndo(files) {
  const { cwd, git } = await repository(files, 1);
  git(['checkout', '--quiet', '-b', 'other']);
  for (let index = 0; index < 100; index++)
    writeFileSync(join(cwd, `d${index % 40}/f${index}.txt`), 'Other\n');
  git(['commit', '--quiet', '--all', '--message=Other']);
  git(['checkout', '--quiet', 'main']);
  const [server, bareGit] = [await startServer(ours('git'), ['-r', cwd], CONFIG), startBareGit(cwd)];
  const contenders = {
    async undo() {
      await server.call('git_checkout', { branch_name: 'other' });
      const startedAt = performance.now();
      await server.call('git_undo', { id: 'last' });
      const ms = performance.now() - startedAt;
      assert.equal(`${git(['status', '-sb'])}`, '## main\n');
      return ms;
    },
    async bare() {
      await bareGit.run(['checkout', 'other']);
      return (await bareGit.run(['checkout', 'main'])).ms;
    },
  };
  const { undo, bare } = await interleave(contenders, { rounds: 5, warmUps: 1 });
  bareGit.stop();
  await server.stop();
  return { Files: files, 'Undo, ms': undo, 'git checkout, ms': bare, Ratio: undo / bare, Target: 3 };
}

printTable('Git: undoing 100 files, median of 5', [await timeUndo(10_000 * SCALES.at(-1))]);

const { cwd, git } = await repository(20, 300);
const server = await startServer(ours('git'), ['-r', cwd], CONFIG);
const { content } = await server.call('git_log', { oneline: true, max_count: 200 });
await server.stop();
const ratio = content[0].text.length / git(['log', '--oneline', '-200']).length;
printTable('Git: a one-line log of 200 commits', [{ 'Characters, against --oneline': ratio, Target: 1.2 }]);
