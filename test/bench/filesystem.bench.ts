import { strictEqual } from 'node:assert';
import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { figure, interleave, official, ours, printTable, scratch, startServer } from './harness.ts';

const FILES = 50_000;
const root = scratch();
const tree = join(root, 'tree');
const source = (count, word = 'value') =>
  Array.from(
    { length: count },
    (_, line) => `export const ${word}${line} = compute(${line * 7}, 'some text');\n`,
  ).join('');

for (let index = 0; index < FILES; index++) {
  const directory = join(tree, `package${index % 50}`, `module${index % 2500}`);
  mkdirSync(directory, { recursive: true });
  const isRare = index % 500 === 0;
  writeFileSync(
    join(directory, `file${index}.${isRare ? 'py' : 'ts'}`),
    source(40) + (isRare ? 'rareSymbol();\n' : ''),
  );
}

const us = await startServer(ours('filesystem'), [root]);
const them = await startServer(official('filesystem'), [root]);
const rows = [];
const sortedLines = (text) => text.trim().split('\n').sort().join('\n');

async function compare(work, peer, runOurs, runPeer, rounds) {
  const results = {};
  const keeping = (name, run) => async (round) => {
    results[name] = await run(round);
  };
  const times = await interleave(
    { ours: keeping('ours', runOurs), peer: keeping('peer', runPeer) },
    { rounds },
  );
  strictEqual(results.ours, results.peer, `${work}: the results differ`);
  rows.push({
    Work: work,
    Peer: peer,
    'Ours, ms': times.ours,
    'Peer, ms': times.peer,
    'Times faster': times.peer / times.ours,
  });
}

const sideBySide = (work, run, rounds) =>
  compare(
    work,
    'official',
    (round) => run(us, round),
    (round) => run(them, round),
    rounds,
  );
const lines = async (server, tool, args) => sortedLines((await server.call(tool, args)).content[0].text);

await sideBySide(
  '`search_files`, 50,000 files',
  (server) => lines(server, 'search_files', { path: tree, pattern: '**/*.py' }),
  5,
);

if (spawnSync('rg', ['--version']).status === 0) {
  const ripgrep = String(execFileSync('rg', ['--version'])).split('\n')[0];
  for (const [kind, args, flags] of [
    ['literal', { pattern: 'rareSymbol' }, ['-F']],
    ['regex', { pattern: 'rare[A-Z]\\w+\\(', regex: true }, []],
  ]) {
    await compare(
      `\`grep_files\`, 50,000 files, ${kind}`,
      ripgrep,
      () => lines(us, 'grep_files', { path: tree, ...args }),
      () => sortedLines(String(execFileSync('rg', ['-n', ...flags, args.pattern, tree]))),
      9,
    );
  }
} else process.stdout.write('\nripgrep is not installed, so grep_files is not measured.\n');

/** Each round turns one text into the other, on a file of the server's own. */
function editing(name, content, [one, other]) {
  const pathOf = (server) => join(root, `${name}-${server === us ? 'ours' : 'theirs'}`);
  for (const server of [us, them]) writeFileSync(pathOf(server), content);
  return async (server, round) => {
    const [oldText, newText] = round % 2 === 0 ? [other, one] : [one, other];
    await server.call('edit_file', { path: pathOf(server), edits: [{ oldText, newText }] });
    return newText;
  };
}

await sideBySide(
  '`edit_file`, one line of 5 MB',
  editing('big', source(96_000), ['value50000 =', 'other50000 =']),
  15,
);
const rewrite = (count) => editing(`rewrite${count}`, source(count), [source(count), source(count, 'other')]);
await sideBySide('`edit_file`, 5,000 lines rewritten', rewrite(5000), 3);
strictEqual(readFileSync(join(root, 'big-ours'), 'utf8'), readFileSync(join(root, 'big-theirs'), 'utf8'));
const larger = rewrite(50_000);
const { ms } = await interleave({ ms: async (round) => void (await larger(us, round)) });
rows.push({ Work: '`edit_file`, 50,000 lines rewritten', 'Ours, ms': ms });

const small = join(root, 'small');
writeFileSync(small, source(100).slice(0, 4096));
await sideBySide('1,000 reads of 4 KB, one at a time', async (server) => {
  for (let count = 1; count < 1000; count++) await server.call('read_text_file', { path: small });
  return (await server.call('read_text_file', { path: small })).content[0].text;
});
printTable('Filesystem, medians', rows);
const toolList = JSON.stringify((await us.request('tools/list')).tools).length;
process.stdout.write(`\nThe tool list is ${figure(toolList)} bytes.\n`);
await Promise.all([us.stop(), them.stop()]);

const [log, oneLine] = [join(root, 'log'), join(root, 'one-line')];
const block = source(20_000).slice(0, 2 ** 20);
for (let megabyte = 0; megabyte < 200; megabyte++) {
  appendFileSync(log, block);
  appendFileSync(oneLine, block.replaceAll('\n', ' '));
}
const peaks = [];
for (const flags of [[], ['--max-result-chars', '0']]) {
  const server = await startServer(ours('filesystem'), [root, ...flags]);
  for (const args of [
    {},
    { head: 10 },
    { tail: 10 },
    { offset: 3_000_000 },
    { path: oneLine },
    { path: oneLine, tail: 1 },
  ]) {
    await server.call('read_text_file', { path: log, ...args });
  }
  await server.call('read_multiple_files', { paths: [log, oneLine] });
  await server.request('resources/read', { uri: `file://${log}` });
  peaks.push({
    Flags: flags.length > 0 ? `\`${flags.join(' ')}\`` : 'default',
    'Peak resident, MB': server.peakMegabytes(),
  });
  await server.stop();
}
printTable('Eight kinds of read of 200 MB files, in one process', peaks);
