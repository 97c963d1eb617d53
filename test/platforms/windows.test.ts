// The built servers and the command on Windows, or under Wine.
import { closeSync, copyFileSync, existsSync, openSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { needs, temporaryDirectory, writeFiles } from '@plumbline-mcp/kit/testing';
import { beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { snapshotOf, start, startIn } from '../../servers/filesystem/test/setup.ts';
import { serve } from '../../servers/git/test/repository.ts';
import * as memory from '../../servers/memory/test/helpers.ts';
import { run } from '../../shared/cli/test/run.ts';

beforeEach(() => needs('Windows'));

const SHARE_NOTHING = 0x1000_0000;

/** Opens a file as Word or Excel does, until the function that it returns is called. */
function hold(path) {
  const open = [openSync(path, SHARE_NOTHING)];
  const release = () => open.splice(0).forEach(closeSync);
  onTestFinished(release);
  return release;
}

describe('filesystem', () => {
  test('--deny takes backslashes, and no other spelling of a file gets past it', async () => {
    const denied = ['config/prod.json', 'keys/a.pem', 'secrets/s', 'Vault (old)/v', 'long/l', '.env'];
    const root = temporaryDirectory(Object.fromEntries([...denied, 'open'].map((name) => [name, 'needle'])));
    const globs = [
      'config\\prod.json',
      'keys\\*.pem',
      '.\\secrets\\',
      `${root.toLowerCase()}\\Vault (old)`,
      `\\\\?\\${root}\\long`,
      '.env',
    ];
    const fs = await startIn(root, { args: globs.flatMap((glob) => ['--deny', glob]) });
    for (const path of [...denied, 'KEYS\\A.PEM', `\\\\?\\${root}\\.env`])
      expect(await fs.refused('read_text_file', { path }), path).toContain('--deny');
    expect(await fs.refused('read_text_file', { path: '.env::$DATA' })).toMatch(/--deny|character ":"/);
    expect(await fs.refused('move_files', { moves: [{ source: 'keys', destination: 'k' }] })).toContain(
      '--deny',
    );
    await fs.ok('replace_in_files', { path: '.', pattern: 'needle', replacement: 'pin' });
    expect([...denied, 'open'].filter((name) => fs.read(name) === 'pin')).toEqual(['open']);
  });

  test('no tool makes a name that Windows forbids', async () => {
    const fs = await start({ a: 'a' });
    const faults = {
      CON: 'device CON',
      'aux.txt': 'device AUX',
      'nul\\inside.txt': 'device NUL',
      'report.': 'ends in a dot',
      'new \\f': 'ends in a space',
      'Meeting 10:30.md': 'character ":"',
      'what?.md': 'character "?"',
      '.\\a::$DATA': 'character ":"',
    };
    for (const [path, fault] of Object.entries(faults)) {
      const route = { source: 'a', destination: path };
      const calls = {
        write_file: { path, content: 'x' },
        append_file: { path, content: 'x' },
        create_directory: { path },
        copy_file: route,
        move_file: route,
        move_files: { moves: [route] },
      };
      for (const [tool, args] of Object.entries(calls))
        expect(await fs.refused(tool, args), tool).toContain(fault);
    }
    expect([readdirSync(fs.root), fs.read('a')]).toEqual([['a'], 'a']);
    await fs.ok('write_file', { path: 'console.txt', content: 'x' });
  });

  test('a forbidden name that another program made can be read and renamed', async () => {
    const fs = await start({ 'aux.txt': 'old' });
    expect(await fs.ok('read_text_file', { path: 'aux.txt' })).toBe('old');
    await fs.ok('move_file', { source: 'aux.txt', destination: 'fine.txt' });
    expect(readdirSync(fs.root)).toEqual(['fine.txt']);
  });

  test('undo takes back each kind of change, with the folders that it made', async () => {
    const fs = await start({ 'd/a.txt': 'one\r\n', 'd/e/b.txt': 'one' });
    const before = snapshotOf(fs.root);
    const changes = {
      write_file: { path: 'new\\deeper\\f', content: 'x' },
      append_file: { path: 'd\\a.txt', content: 'two' },
      edit_file: { path: 'd\\a.txt', edits: [{ oldText: 'one', newText: '1' }] },
      replace_in_files: { path: '.', glob: 'd\\**\\*.txt', pattern: 'one', replacement: '1' },
      copy_file: { source: 'd', destination: 'new\\copy' },
      move_files: {
        moves: [
          { source: 'd\\a.txt', destination: 'new\\a' },
          { source: 'd\\e', destination: 'far\\off\\e' },
        ],
      },
      delete_path: { path: 'd', recursive: true },
    };
    for (const [tool, args] of Object.entries(changes)) {
      await fs.ok(tool, args);
      expect(snapshotOf(fs.root), tool).not.toEqual(before);
      await fs.ok('undo_change', { id: 'last' });
      expect(snapshotOf(fs.root), tool).toEqual(before);
    }
  });

  test('paths, URIs and globs are found however they are spelled', async () => {
    const fs = await start({ 'a b/f.txt': 'text' });
    const path = fs.at('a b/f.txt');
    const [drive, rest] = [path[0].toLowerCase(), path.slice(2).replaceAll('\\', '/')];
    for (const spelling of [`${drive}:${rest}`, `/${drive}${rest}`, `"${path}"`, path.toUpperCase()])
      expect(await fs.ok('read_text_file', { path: spelling })).toBe('text');
    const encoded = encodeURIComponent(path);
    for (const uri of [
      `file://${encoded}`,
      `file:///${encoded}`,
      `file://${path}`,
      `file:///${drive}%3A${rest}`,
    ])
      expect((await fs.client.readResource({ uri })).contents[0].text, uri).toBe('text');
    for (const glob of [
      `${drive}:${rest.replace('f.txt', '*.txt')}`,
      `${fs.root}\\**\\*.txt`,
      'a b\\*.txt',
    ]) {
      expect(await fs.ok('search_files', { path: '.', pattern: glob })).toBe(path);
      expect(await fs.ok('grep_files', { path: '.', pattern: 'text', glob })).toContain('f.txt');
    }
  });

  test('a file that another program holds stays, and the message says to close that', async () => {
    const fs = await start({ 'd/f': 'text' });
    const release = hold(fs.at('d/f'));
    const calls = {
      delete_path: { path: 'd/f' },
      move_file: { source: 'd/f', destination: 'g' },
      write_file: { path: 'd/f', content: 'x' },
      read_text_file: { path: 'd/f' },
    };
    for (const [tool, args] of Object.entries(calls)) {
      const text = await fs.refused(tool, args);
      expect(text).toMatch(/close it there/i);
      expect(text).not.toContain('irreversible');
    }
    release();
    expect([readdirSync(fs.root), readdirSync(fs.at('d')), fs.read('d/f')]).toEqual([['d'], ['f'], 'text']);
  });

  test('documents are read and searched', async () => {
    const fixture = (name) =>
      readFileSync(new URL(`../../shared/documents/test/fixtures/${name}`, import.meta.url));
    const fs = await start({
      'r.docx': fixture('report.docx'),
      'r.pdf': fixture('report.pdf'),
      'p.jpg': fixture('sideways.jpg'),
    });
    const [word] = /\p{L}{6,}/u.exec(await fs.ok('read_text_file', { path: 'r.docx' }));
    expect(await fs.ok('grep_files', { compact: false, path: '.', pattern: word, mode: 'files' })).toMatch(
      /r\.docx.*r\.pdf/s,
    );
    expect((await fs.call('read_media_file', { path: 'p.jpg' })).content[0].type).toBe('image');
  });

  describe('on the second volume of wine.sh', () => {
    const volume = resolve(process.env.WINE_VOLUME ?? '');
    beforeEach(({ skip }) => skip(!process.env.WINE_VOLUME, 'needs Wine'));

    test('a cloud folder is a folder', async () => {
      writeFiles(volume, { 'Cloud/note.txt': 'needle', 'Cloud/.env': 'secret' });
      expect(readdirSync(volume, { withFileTypes: true })[0].isSymbolicLink()).toBe(true);
      const fs = await startIn(volume, { args: ['--deny', '.env'] });
      expect(await fs.ok('list_directory', { path: '.' })).toBe('[DIR] Cloud\n[DIR] synced');
      expect(await fs.ok('grep_files', { compact: false, path: '.', pattern: 'needle' })).toContain(
        join('Cloud', 'note.txt'),
      );
      expect(await fs.refused('move_file', { source: 'Cloud', destination: 'Open' })).toContain('--deny');
    });

    test('an append that fills the disk is taken back', async () => {
      writeFiles(volume, { log: 'old', filler: Buffer.alloc(220 * 1024) });
      onTestFinished(() => ['log', 'filler'].forEach((name) => void rmSync(join(volume, name))));
      const fs = await startIn(volume);
      expect(await fs.refused('append_file', { path: 'log', content: 'x'.repeat(60_000) })).toContain(
        'no room',
      );
      expect(fs.read('log')).toBe('old');
    });

    test('a tree moves to another volume, and back', async () => {
      const fs = await start({ 'd/e/f': 'text' }, { args: [volume] });
      await fs.ok('move_file', { source: 'd', destination: join(volume, 'moved') });
      expect([readdirSync(fs.root), readFileSync(join(volume, 'moved/e/f'), 'utf8')]).toEqual([[], 'text']);
      await fs.ok('undo_change', { id: 'last' });
      expect([fs.read('d/e/f'), existsSync(join(volume, 'moved'))]).toEqual(['text', false]);
    });
  });
});

describe('git', () => {
  test("a missing git is named, and a repository's own git.exe is never run in its place", async ({
    skip,
  }) => {
    skip(Number.parseInt(process.versions.node, 10) < 22, 'needs Node 22');
    const path = temporaryDirectory();
    copyFileSync(join(process.env.SystemRoot, 'system32/hostname.exe'), join(path, 'git.exe'));
    const git = await serve({ path }, { env: { PATH: temporaryDirectory() } });
    expect(await git.refused('git_status')).toContain('git was not found');
    expect(await git.refused('git_init', { repo_path: 'aux' })).toContain('device AUX');
  });
});

describe('memory', () => {
  test.each(['before the start', 'later'])(
    'a file that is held %s is saved once it is free',
    async (when) => {
      const home = memory.place(memory.toJsonl(memory.SAMPLE));
      const early = when === 'later' ? undefined : hold(home.file);
      const server = await memory.start(home.options);
      await server.names();
      const release = early ?? hold(home.file);
      await server.create(memory.entity('Ann'));
      await expect.poll(() => server.process.stderr).toMatch(/close it there/i);
      // Long enough for the retries that the write itself set off.
      await new Promise((resolve) => setTimeout(resolve, 1000));
      release();
      await expect.poll(home.text).toMatch(/"Ann".*Maya|Maya.*"Ann"/s);
    },
  );
});

describe('plumbline-mcp', () => {
  test('config writes an entry that doctor starts, and says to close a held config', () => {
    const home = temporaryDirectory({ 'My Files/': '' });
    const env = { APPDATA: join(home, 'Roaming') };
    const config = (...words) => run(['config', 'claude-desktop', ...words, '--write'], { home, env });
    expect(config('filesystem', '~\\My Files', '--read-only').status).toBe(0);
    const file = join(env.APPDATA, 'Claude/claude_desktop_config.json');
    const written = readFileSync(file, 'utf8');
    expect(JSON.parse(written).mcpServers.filesystem.args).toContain(join(home, 'My Files'));
    expect(run(['doctor', 'claude-desktop'], { home, env }).stdout).toMatch(
      /✓ SQLite.*✓ filesystem: \d+ tools/s,
    );

    const release = hold(file);
    expect(config('time')).toMatchObject({ status: 1, stderr: expect.stringMatching(/close it there/i) });
    release();
    expect(readFileSync(file, 'utf8')).toBe(written);
  });
});
