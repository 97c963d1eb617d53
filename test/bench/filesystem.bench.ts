import { ok } from 'node:assert';
import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { characterRows, documentRows, repeatedSearchRows } from './filesystem-documents.ts';
import { figure, interleave, official, ours, printTable, SCALES, scratch, startServer } from './harness.ts';

const MEBIBYTE = 2 ** 20;
const WHOLE_RESULTS = ['--max-result-chars', '0'];
const RIPGREP = spawnSync('rg', ['--version'], { encoding: 'utf8' }).stdout?.split('\n')[0];
/** The native peer: `cargo install --locked rust-mcp-filesystem`. Its rows are left out unless it is on the PATH. */
const NATIVE = 'rust-mcp-filesystem';
const NATIVE_VERSION = spawnSync(NATIVE, ['--version'], { encoding: 'utf8' }).stdout?.trim();
const root = scratch();

/** The peers that are servers, each with its command line. */
const SERVERS = new Map([['official', [official('filesystem'), [root]]]]);
if (NATIVE_VERSION) SERVERS.set(NATIVE_VERSION, [NATIVE, ['--allow-write', root]]);

const source = (count, word = 'value') =>
  Array.from(
    { length: count },
    (_, line) => `export const ${word}${line} = compute(${line * 7}, 'some text');\n`,
  ).join('');
const sortedLines = (text) => text.trim().split('\n').sort().join('\n');
const textOf = async (server, tool, args) => (await server.call(tool, args)).content[0].text;

/** One row: `run(server, round)` on a fresh server of ours and on the peer, which must give the same result. */
async function compare(work, run, { peer = 'official', runPeer = run, flags = [], ...timing }) {
  const us = await startServer(ours('filesystem'), [root, ...flags]);
  const them = SERVERS.has(peer) ? await startServer(...SERVERS.get(peer)) : undefined;
  const results = new Map();
  let failure = '';
  const tryPeer = async (round) => {
    try {
      if (!failure) results.set('peer', await runPeer(them, round));
    } catch (error) {
      // The native peer can run out of file descriptors in a large tree, which is a result too.
      if (peer !== NATIVE_VERSION) throw error;
      failure = `${peer} fails: ${error.message}`;
    }
  };
  const times = await interleave(
    { ours: async (round) => results.set('ours', await run(us, round)), ...(peer && { peer: tryPeer }) },
    timing,
  );
  if (failure) times.peer = undefined;
  ok(new Set(results.values()).size === 1, `${work}: the results differ`);
  const row = rowOf(work, failure || peer, times, { ours: us.peakMegabytes(), peer: them?.peakMegabytes() });
  await Promise.all([us.stop(), them?.stop()]);
  return row;
}

const rowOf = (work, peer, times, peaks) => ({
  Work: work,
  Peer: peer || undefined,
  'Ours, ms': times.ours,
  'Peer, ms': times.peer,
  'Times faster': times.peer && times.peer / times.ours,
  'Our peak, MB': peaks.ours,
  'Its peak, MB': peaks.peer,
});

/** One row in which each round has new processes. `run(server)` is timed from the tool list on; without it, the start is. */
async function compareCold(work, peer, run) {
  const peaks = {};
  const cold = (side, command) => async () => {
    const spawnedAt = performance.now();
    const server = await startServer(...command);
    await server.request('tools/list');
    const start = run ? performance.now() : spawnedAt;
    await run?.(server);
    const ms = performance.now() - start;
    peaks[side] = server.peakMegabytes();
    await server.stop();
    return ms;
  };
  const contenders = {
    ours: cold('ours', [ours('filesystem'), [root]]),
    peer: cold('peer', SERVERS.get(peer)),
  };
  return rowOf(work, peer, await interleave(contenders, { rounds: 11 }), peaks);
}

/** Twenty files of 2 KB to a directory. One file in 500 has a rare extension and a rare symbol. */
function writeTree(tree, files) {
  const text = source(40);
  for (let index = 0; index < files; index++) {
    const directory = join(tree, `package${index % 50}`, `module${index % (files / 20)}`);
    if (index < files / 20) mkdirSync(directory, { recursive: true });
    const isRare = index % 500 === 0;
    writeFileSync(
      join(directory, `file${index}.${isRare ? 'py' : 'ts'}`),
      isRare ? `${text}rareSymbol();\n` : text,
    );
  }
}

async function* searching(scale) {
  const path = join(root, 'tree');
  writeTree(path, 50_000 * scale);
  const files = `${figure(50_000 * scale)} files`;
  const found = (tool, args) => async (server) => sortedLines(await textOf(server, tool, { path, ...args }));
  const timing = scale === 1 ? { rounds: 5 } : { rounds: 1, warmUps: 0 };
  const findNames = found('search_files', { pattern: '**/*.py' });
  yield compare(`\`search_files\`, ${files}`, findNames, { flags: WHOLE_RESULTS, ...timing });
  if (NATIVE_VERSION) {
    const native = { peer: NATIVE_VERSION, flags: WHOLE_RESULTS, ...timing };
    // Its pattern matches a file's name, not the path.
    const runPeer = found('search_files', { pattern: '*.py' });
    yield compare(`\`search_files\`, ${files}`, findNames, { ...native, runPeer });
    const filesWithMatch = (tool, args) => async (server) =>
      String((await textOf(server, tool, { path, ...args })).match(/file\d+\.py/g).sort());
    const grep = filesWithMatch('grep_files', { pattern: 'rareSymbol' });
    yield compare(`\`grep_files\`, ${files}, literal`, grep, {
      ...native,
      runPeer: filesWithMatch('search_files_content', { pattern: '*', query: 'rareSymbol' }),
    });
  }
  const searches = [
    ['literal', { pattern: 'rareSymbol' }, ['-F']],
    ['regex', { pattern: 'rare[A-Z]\\w+\\(', regex: true }, []],
  ];
  for (const [kind, args, flags] of searches) {
    yield compare(`\`grep_files\`, ${files}, ${kind}`, found('grep_files', { ...args, compact: false }), {
      peer: RIPGREP ?? false,
      runPeer: () => sortedLines(String(execFileSync('rg', ['-n', ...flags, args.pattern, path]))),
      flags: WHOLE_RESULTS,
      rounds: scale === 1 ? 9 : 3,
    });
  }
  yield renaming(path, files);
  rmSync(path, { recursive: true });
}

/** Renames a symbol back and forth in one of the 50 packages. Only ours flushes each file and keeps an undo. */
function renaming(path, files) {
  execFileSync('sh', ['-c', "find package0 -type f | xargs sed -i 's/value7 /alpha /'"], { cwd: path });
  let words = ['omega', 'alpha'];
  const next = () => {
    words = words.toReversed();
    return words;
  };
  const rename = async (server) => {
    const [pattern, replacement] = next();
    ok((await server.call('replace_in_files', { path, pattern, replacement })).structuredContent.changeId);
  };
  const runPeer = () => {
    const [from, to] = next();
    execFileSync('sh', ['-c', `rg -lF ${from} . | xargs sed -i s/${from}/${to}/g`], { cwd: path });
  };
  return compare(`\`replace_in_files\`, one in 50 of ${files}`, rename, {
    peer: RIPGREP ? 'rg and sed' : false,
    runPeer,
    rounds: 3,
  });
}

/** Each round turns one text into the other, in a file of that server's own, which the warm-up writes. */
async function editing(work, content, [one, other], options) {
  const paths = new Map();
  const edit = async (server, round) => {
    if (!paths.has(server)) {
      paths.set(server, join(root, `edited${paths.size}`));
      writeFileSync(paths.get(server), content);
    }
    const [oldText, newText] = round % 2 === 0 ? [other, one] : [one, other];
    await server.call('edit_file', { path: paths.get(server), edits: [{ oldText, newText }] });
  };
  const row = await compare(work, edit, options);
  const edited = new Set([...paths.values()].map((path) => readFileSync(path, 'utf8')));
  ok(edited.size === 1, `${work}: the files differ`);
  return row;
}

async function* changing(scale) {
  const line = ['value50000 =', 'other50000 ='];
  yield editing(`\`edit_file\`, one line of ${5 * scale} MB`, source(96_000 * scale), line, {
    rounds: scale === 1 ? 15 : 5,
  });
  const lines = 5000 * scale;
  // The official server's time grows with the square of the lines, so it sits out the larger size.
  const options = scale === 1 ? { rounds: 3 } : { peer: false };
  const texts = [source(lines), source(lines, 'other')];
  yield editing(`\`edit_file\`, ${figure(lines)} lines rewritten`, texts[0], texts, options);
}

async function* reading(scale) {
  const path = join(root, 'small');
  writeFileSync(path, source(100 * scale).slice(0, 4096 * scale));
  const read = (times) => async (server) => {
    for (let count = 1; count < times; count++) await server.call('read_text_file', { path });
    return textOf(server, 'read_text_file', { path });
  };
  for (const peer of SERVERS.keys()) {
    if (scale === 1) yield compareCold('From the spawn to the tool list', peer);
    yield compareCold(`The first 100 reads of ${4 * scale} KB`, peer, read(100));
    yield compare(`1,000 reads of ${4 * scale} KB, one at a time`, read(1000), {
      peer,
      rounds: 9,
      warmUps: 3,
    });
  }
}

/** Eight kinds of read in one process, of a file of lines and of a file that is one line. */
async function* readingHugeFiles(scale) {
  const [log, oneLine] = [join(root, 'log'), join(root, 'one-line')];
  const block = source(20_000).slice(0, MEBIBYTE);
  for (let megabyte = 0; megabyte < 200 * scale; megabyte++) {
    appendFileSync(log, block);
    appendFileSync(oneLine, block.replaceAll('\n', ' '));
  }
  const reads = [
    {},
    { head: 10 },
    { tail: 10 },
    { offset: 3e6 },
    { path: oneLine },
    { path: oneLine, tail: 1 },
  ];
  const readAll = async (server) => {
    for (const args of reads) await server.call('read_text_file', { path: log, ...args });
    await server.call('read_multiple_files', { paths: [log, oneLine] });
    await server.request('resources/read', { uri: `file://${log}` });
  };
  const work = `Eight reads of ${figure(200 * scale)} MB files`;
  const once = { peer: false, rounds: 1, warmUps: 0 };
  yield compare(work, readAll, once);
  yield compare(`${work}, \`${WHOLE_RESULTS.join(' ')}\``, readAll, { flags: WHOLE_RESULTS, ...once });
  for (const path of [log, oneLine]) rmSync(path);
}

const rows = [];
for (const workload of [searching, changing, reading, readingHugeFiles]) {
  for (const scale of SCALES) for await (const row of workload(scale)) rows.push(row);
}
printTable('Filesystem, medians', rows);
printTable('Filesystem, documents and photos', await documentRows(root));
printTable('Filesystem, searching PDFs', await repeatedSearchRows(root));
printTable('Filesystem, characters', await characterRows());
