// The filesystem benchmarks that need other programs: LibreOffice and ImageMagick write the files, and a row is left
// out where its program is missing.
import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { ours, scratch, startServer } from './harness.ts';

const lines = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('\n');

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function writeSamples(cwd) {
  const profile = `-env:UserInstallation=${pathToFileURL(join(cwd, 'profile'))}`;
  const save = (name, format) =>
    spawnSync('soffice', [profile, '--headless', '--convert-to', format, name], { cwd });
  writeFileSync(
    join(cwd, 'book.txt'),
    lines(19_200, (n) => `Clause ${n}: the tenant pays the rent on the first day of each month.`),
  );
  writeFileSync(
    join(cwd, 'rows.csv'),
    lines(100_000, (n) => `${n},Customer ${n % 977},2024-03-${10 + (n % 19)},${n * 1.25},paid`),
  );
  writeFileSync(
    join(cwd, 'long.txt'),
    lines(50_000, (n) => `Paragraph ${n}: the tenant pays the rent.`),
  );
  save('long.txt', 'docx');
  save('book.txt', 'pdf');
  save('rows.csv', 'xlsx');
  spawnSync('convert', ['-size', '1500x1000', 'plasma:', '-resize', '400%', '-quality', '95', 'photo.jpg'], {
    cwd,
  });
}

/** Each on a fresh server. A small file is read all the while, and the longest of those reads is given. */
export async function documentRows(root) {
  writeSamples(root);
  writeFileSync(join(root, 'note'), 'text');
  const rows = [];
  for (const [work, tool, path] of [
    ['First page of a 300-page PDF', 'read_text_file', 'book.pdf'],
    ['First page of a sheet of 100,000 rows', 'read_text_file', 'rows.xlsx'],
    ['First page of a .docx of 50,000 paragraphs', 'read_text_file', 'long.docx'],
    ['A 24-megapixel JPEG', 'read_media_file', 'photo.jpg'],
  ]) {
    if (!existsSync(join(root, path))) continue;
    const server = await startServer(ours('filesystem'), [root], { XDG_STATE_HOME: scratch() });
    const readNote = () => timed(() => server.call('read_text_file', { path: 'note' }));
    await readNote();
    let time = 0;
    let longest = 0;
    const first = timed(() => server.call(tool, { path })).then((ms) => {
      time = ms;
    });
    while (!time)
      longest = Math.max(longest, (await Promise.all([readNote(), Promise.race([first, sleep(50)])]))[0]);
    const isText = tool === 'read_text_file';
    const rest = isText ? await timed(() => server.call(tool, { path, tail: 1 })) : undefined;
    const later = isText ? await timed(() => server.call(tool, { path, offset: 9000 })) : undefined;
    rows.push({
      Work: work,
      ms: time,
      'The rest, ms': rest,
      'A later page, ms': later,
      'Other read, ms': longest,
      'Peak, MB': server.peakMegabytes(),
    });
    await server.stop();
  }
  return rows.length > 0 ? rows : [{ Work: 'Skipped: LibreOffice and ImageMagick are missing' }];
}

/** Each search is by a new process. `PDF_FOLDER` names real files in place of four copies of one. */
export async function repeatedSearchRows(root) {
  const folder = process.env.PDF_FOLDER ?? scratch();
  if (!existsSync(join(root, 'book.pdf'))) return [];
  for (let copy = 0; !process.env.PDF_FOLDER && copy < 4; copy++)
    copyFileSync(join(root, 'book.pdf'), join(folder, `${copy}.pdf`));
  const env = { XDG_STATE_HOME: scratch() };
  const rows = [];
  for (const Search of ['First', 'Second']) {
    const server = await startServer(ours('filesystem'), [folder], env);
    const ms = await timed(async () => {
      for (let page = {}; page; page = page.nextCursor && { cursor: page.nextCursor })
        page = (await server.call('grep_files', { pattern: 'no such words', ignoreCase: true, ...page }))
          .structuredContent;
    });
    rows.push({ Search, ms });
    await server.stop();
  }
  return rows;
}

/** On this repository's servers folder. */
export async function characterRows() {
  const cwd = fileURLToPath(new URL('../..', import.meta.url));
  const server = await startServer(ours('filesystem'), [cwd, '--max-result-chars', '0']);
  const rows = [];
  for (const [tool, args, [program, ...flags]] of [
    ['directory_tree', { respectGitignore: true }, ['git', 'ls-files']],
    ['grep_files', { pattern: 'UserError' }, ['rg', '--heading', '-n', 'UserError']],
  ]) {
    if (spawnSync(program, ['--version']).error) continue;
    const size = async (compact) =>
      (await server.call(tool, { path: 'servers', ...args, compact })).content[0].text.length;
    const peer = execFileSync(program, flags, {
      cwd: join(cwd, 'servers'),
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'ignore'],
    }).length;
    const compact = await size(true);
    rows.push({
      Tool: tool,
      Default: await size(false),
      Compact: compact,
      Peer: program,
      'Its characters': peer,
      Ratio: compact / peer,
    });
  }
  await server.stop();
  return rows;
}
