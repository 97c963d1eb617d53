import { mkdirSync, symlinkSync, truncateSync } from 'node:fs';
import { join, posix, win32 } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  confine,
  heldFileAdvice,
  isInside,
  isOnlyInCloud,
  mayBeInside,
  Sandbox,
  toAbsolute,
  toDirectory,
  UserError,
} from '../src/index.ts';
import { userDirectory } from '../src/internal.ts';
import { pathTable } from '../src/paths/path-table.ts';
import { windowsNameFault } from '../src/paths/platform.ts';
import { needs, temporaryDirectory } from '../src/testing/index.ts';

const windows = { path: win32, home: () => 'C:\\Users\\Ann' };
const unix = { path: posix, home: () => '/home/ann' };

describe('spellings', () => {
  test.each([
    ['~/a', '/home/ann/a'],
    ['~a', '/base/~a'],
    ['a/../b/', '/base/b'],
    ['file:///a%20b/c', '/a b/c'],
    ['file:///a/100% #1?', '/a/100% #1?'],
    ['file://localhost/a', '/a'],
  ])('%s on POSIX', (spelling, path) => expect(toAbsolute(spelling, '/base', unix)).toBe(path));

  test.each([
    ['c:/a/b', 'C:\\a\\b'],
    ['file:///c%3A/a%20b', 'C:\\a b'],
    ['file://server/share/a', '\\\\server\\share\\a'],
    ['\\\\?\\c:\\a', 'C:\\a'],
    ['\\\\?\\UNC\\server\\share\\a', '\\\\server\\share\\a'],
    ['file://C%3A%5CUsers%5Ca%20b', 'C:\\Users\\a b'],
    ['file:///c%3A%5Ca', 'C:\\a'],
    ['file://%5C%5Cserver%5Cshare%5Ca', '\\\\server\\share\\a'],
    ['/c/a', 'C:\\a'],
    ['/C:/a', 'C:\\a'],
    ['/code/a', 'D:\\code\\a'],
    ['d:', 'D:\\'],
    ['"C:\\a b"', 'C:\\a b'],
    ['~\\a', 'C:\\Users\\Ann\\a'],
  ])('%s on Windows', (spelling, path) => expect(toAbsolute(spelling, 'D:\\base', windows)).toBe(path));

  test.each(['C:\\a', 'a\0b', 'file://host/a', 'file:///a%2Fb', 'a'.repeat(40_000)])(
    'refuses case %#',
    (spelling) => {
      expect(() => toAbsolute(spelling, '/base', unix)).toThrow(UserError);
    },
  );

  test('containment goes by whole components', () => {
    expect([isInside('/a', '/a2/s', unix), isInside('/', '/a', unix), isInside('/a', '/A', unix)]).toEqual([
      false,
      true,
      false,
    ]);
    expect([isInside('C:\\A', 'c:\\a\\b', windows), isInside('C:\\', 'D:\\a', windows)]).toEqual([
      true,
      false,
    ]);
  });

  test("each system's own place for a user's files", () => {
    expect(userDirectory('state', {}, 'linux', unix)).toBe('/home/ann/.local/state/plumbline-mcp');
    expect(userDirectory('data', { XDG_DATA_HOME: '/d' }, 'linux', unix)).toBe('/d/plumbline-mcp');
    expect(userDirectory('data', {}, 'darwin', unix)).toBe(
      '/home/ann/Library/Application Support/plumbline-mcp',
    );
    expect(userDirectory('data', {}, 'win32', windows)).toBe('C:\\Users\\Ann\\AppData\\Local\\plumbline-mcp');
  });
});

describe('what differs by platform', () => {
  test.each([
    ['CON', 'device CON'],
    ['aux.tar.gz', 'device AUX'],
    ['com1 .txt', 'device COM1'],
    ['report.', 'a dot'],
    ['report ', 'a space'],
    ['.env::$DATA', '":"'],
    ['a\tb', '"\\t"'],
  ])('Windows has no name %j', (name, fault) => expect(windowsNameFault(name)).toContain(fault));

  test('Windows has names that only look like those', () => {
    expect(['console.txt', 'COM10', 'my.aux', '.env', ' a'].filter(windowsNameFault)).toEqual([]);
  });

  test('EPERM has its own cause on each system', () => {
    expect(['win32', 'darwin', 'linux'].map((system) => heldFileAdvice({ code: 'EPERM' }, system))).toEqual([
      expect.stringContaining('close it'),
      expect.stringContaining('Privacy & Security'),
      undefined,
    ]);
  });

  test('a file with a size and no blocks is in the cloud, if it is in a cloud folder', () => {
    needs('Linux');
    const root = temporaryDirectory({
      'OneDrive - Work/away': '',
      'OneDrive - Work/here': 'x'.repeat(5000),
      sparse: '',
    });
    const paths = ['OneDrive - Work/away', 'OneDrive - Work/here', 'sparse'].map((name) => join(root, name));
    for (const path of paths) truncateSync(path, 5000);
    expect(paths.map((path) => isOnlyInCloud(path, 'win32'))).toEqual([true, false, false]);
    expect(isOnlyInCloud(paths[0], 'linux')).toBe(false);
  });

  test('two spellings are two directories only where the volume shows that', () => {
    needs('a volume that tells case apart');
    const root = temporaryDirectory({ 'Both/': '', 'both/': '', 'One/': '' });
    const holds = (name) => mayBeInside(join(root, name), join(root, name.toLowerCase(), 'f'));
    expect(['Both', 'One', 'Neither'].map(holds)).toEqual([false, false, true]);
  });
});

describe('the sandbox', () => {
  function tree() {
    needs('symbolic links');
    const root = temporaryDirectory({ 'a/sub/f': '', 'a/cafe\u0301': '', 'a/9\u202fAM': '', 'a2/s': '' });
    const links = {
      out: '../a2',
      dangling: '../a2/new',
      in: 'sub',
      loop: 'loop',
      round: 'out/../a/sub',
      up: 'out/..',
    };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, 'a', name));
    symlinkSync('a', join(root, 'alias'));
    return {
      root,
      sandbox: new Sandbox([toDirectory(join(root, 'alias')), toDirectory(join(root, 'late'))]),
    };
  }

  test.each([
    '../a2/s',
    'sub/../../a2/s',
    'out/s',
    'dangling',
    'dangling/deeper',
    'up/new',
    'no/../../a2',
    '..',
  ])('%s is denied, with what is allowed', (path) => {
    const { root, sandbox } = tree();
    expect(() => sandbox.resolve(path, 'write')).toThrow(`not in ${join(root, 'a')}, ${join(root, 'late')}`);
  });

  test.each([
    ['../alias/sub/f', 'a/sub/f'],
    ['in/new/deeper', 'a/sub/new/deeper'],
    ['round/new', 'a/sub/new'],
    ['caf\u00e9', 'a/cafe\u0301'],
    ['9 AM', 'a/9\u202fAM'],
    ['../late/x', 'late/x'],
  ])('%s leads to %s', (path, real) => {
    const { root, sandbox } = tree();
    expect(sandbox.resolve(path)).toBe(join(root, real));
  });

  test('a link can be named without following it, and a loop is reported', () => {
    const { root, sandbox } = tree();
    expect(sandbox.resolveEntry('out')).toBe(join(root, 'a/out'));
    expect(() => sandbox.resolveEntry('out/s')).toThrow('symlink target outside allowed directories');
    expect(() => sandbox.resolve('loop')).toThrow('loop of symbolic links');
  });

  test('a link put in place of a granted directory does not move the grant', () => {
    const { root, sandbox } = tree();
    symlinkSync('a2', join(root, 'late'));
    expect(() => sandbox.resolve('../late/s')).toThrow('Access denied');
  });

  test('no spelling leads out, or through a link', () => {
    const { root, sandbox } = tree();
    const part = fc.constantFrom(
      '..',
      '.',
      '',
      'a',
      'a2',
      'alias',
      'sub',
      'out',
      'in',
      'up',
      'dangling',
      's',
      '%2e%2e',
      'new',
    );
    const prefix = fc.constantFrom('./', `${root}/`, `file://${root}/a/`);
    const property = fc.property(prefix, fc.array(part, { maxLength: 7 }), (start, parts) => {
      let path;
      try {
        path = sandbox.resolve(start + parts.join('/'), 'write');
      } catch (error) {
        return void expect(error).toBeInstanceOf(UserError);
      }
      expect(join(path, '/').startsWith(join(root, 'a/'))).toBe(true);
      expect(toDirectory(path).real).toBe(path);
    });
    fc.assert(property, { seed: 3, numRuns: 2000 });
  });
});

describe('roots', () => {
  test.each([
    ['replace', ['b c'], ['b c']],
    ['replace', [], ['a']],
    ['add', ['b c'], ['a', 'b c']],
    ['within', ['a/sub', 'b c'], ['a/sub']],
    ['within', ['b c'], []],
    ['within', ['.'], ['a']],
    ['ignore', ['b c'], ['a']],
  ])('%s with %j allows %j', async (mode, roots, allowed) => {
    const root = temporaryDirectory();
    for (const name of ['a/sub', 'b c']) mkdirSync(join(root, name), { recursive: true });
    const sandboxFor = confine({ mode, configured: [toDirectory(join(root, 'a'))] });
    const sandbox = await sandboxFor({
      roots: async () => roots.map((name) => ({ uri: pathToFileURL(join(root, name)).href })),
    });
    expect(sandbox.directories.map(({ real }) => real)).toEqual(allowed.map((name) => join(root, name)));
    if (!allowed.includes('a')) expect(() => sandbox.resolve(join(root, 'a/f'))).toThrow(`--roots ${mode}`);
  });
});

test('a table of well-known files matches as a comparison name by name does', () => {
  const patterns = ['.ssh/**', '*.p12', 'id_*', '.aws/config', 'etc/cron*/', 'a*_key', '.env'];
  const names = ['.ssh', '.SSH', 'x.ssh', 'k.P12', '.p12', 'p12', 'id_x', '.aws', 'config', 'etc', 'cron.d'];
  const isLike = (pattern, name) => {
    const [start, end] = pattern.split('*');
    const lower = name?.toLowerCase();
    return end === undefined
      ? lower === start
      : lower?.startsWith(start) && lower.slice(start.length).endsWith(end);
  };
  const matches = (pattern, rest) => {
    const wanted = pattern.replace(/\/(\*\*)?$/, '').split('/');
    const more = rest.length - wanted.length;
    const fits = pattern.endsWith('**') ? more > 0 : pattern.endsWith('/') ? more >= 0 : more === 0;
    return fits && wanted.every((one, at) => isLike(one, rest[at]));
  };
  const holderOf = pathTable(patterns);
  const paths = fc.array(fc.constantFrom(...names, 'a_key', 'a\nb_key', '.env', 'xenv'), {
    minLength: 1,
    maxLength: 5,
  });
  const property = fc.property(paths, (parts) => {
    const at = parts.findIndex((_, index) =>
      patterns.some((pattern) => matches(pattern, parts.slice(index))),
    );
    expect(holderOf(`/${parts.join('/')}`)).toBe(at < 0 ? undefined : `/${parts.slice(0, at).join('/')}`);
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});
