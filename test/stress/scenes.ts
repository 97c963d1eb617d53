import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { needs, writeFiles } from '@plumbline-mcp/kit/testing';
import fc from 'fast-check';
import { html, redirect, reply, serve, text } from '../../servers/fetch/test/site.ts';
import { at, numbered } from '../../servers/git/test/repository.ts';
import { awkwardText } from './awkward.ts';
import { range } from './run.ts';

// A scene is a server's tour, with more for generated calls to work on:
// - `words`: texts that mean something there
// - `homes`: the directories that the test made, which are the only absolute paths to be generated
// - `pinned`: by name, the only values of each argument that could lead elsewhere or make a call wait

const FILES = {
  'long.txt': numbered(3000),
  'wide.txt': `${'é😀 '.repeat(30_000)}two\r\n`,
  'utf16.txt': Buffer.from('\ufeffone\r\ntwo\r\n', 'utf16le'),
  'latin1.txt': Buffer.from('café\none\n', 'latin1'),
  'odd "näme"\n.txt': 'one',
  '.gitignore': '*.log\n',
  ...Object.fromEntries(
    range(60).map((n) => [`many/${n % 3 ? 'a file with a long name ' : '1/'}${n}.txt`, `one ${n}\n`]),
  ),
};
const NAMES = [...Object.keys(FILES).slice(0, 7), 'many', 'many/1', 'line', 'one', 'two'];

const SCENES = {
  filesystem({ args: [root] }) {
    needs('names that Windows forbids', 'symbolic links');
    writeFiles(root, FILES);
    for (const [link, target] of Object.entries({ link: 'a.txt', loop: 'loop', dangling: 'gone' })) {
      symlinkSync(target, join(root, link));
    }
    return { homes: [root], words: [...NAMES, 'link', 'loop', 'dangling', 'b', '**/*', 'o.e'] };
  },

  git({ args: [, root], env }) {
    needs('names that Windows forbids');
    at(root).write(FILES);
    return {
      homes: [root],
      env: { ...env, GIT_ALLOW_PROTOCOL: 'file' },
      words: [
        ...NAMES,
        'topic',
        'HEAD~1',
        'HEAD^{tree}',
        'HEAD:a.txt',
        ':2',
        'origin/main',
        'stash@{0}',
        'Ada',
      ],
      pinned: {
        remote: fc.constantFrom('origin', 'nowhere', '', '-', '--all', '\0', '\ud800', '.'),
        url: fc.constantFrom(root, 'nowhere', '', '-', '\0', '.'),
      },
    };
  },

  async fetch() {
    const sections = range(200).map((n) => `<h2>Tide ${n} 😀</h2><p>High water at <a href="${n}">noon</a>.`);
    const { origin, routes } = await serve({
      '/': html(sections.join('')),
      '/empty': html(''),
      '/json': reply('application/json', JSON.stringify(range(5000))),
      '/latin1': text(FILES['latin1.txt']),
      '/binary': reply('', Buffer.from(range(256))),
      '/broken.pdf': reply('application/pdf', '%PDF-1.7 nothing'),
      '/broken.gz': text('not gzip', { 'content-encoding': 'gzip' }),
      '/moved': redirect('/'),
      '/loop': redirect('/loop'),
      '/error': html('<h1>Sorry', { status: 500 }),
    });
    const url = fc.oneof(
      { arbitrary: fc.constantFrom(...Object.keys(routes)).map((path) => origin + path), weight: 8 },
      fc.tuple(fc.constantFrom('/', '/?', '/#'), awkwardText).map((parts) => origin + parts.join('')),
      fc.constantFrom('', ' ', '\0', '://', 'http://', 'http://[', 'data:,a'),
    );
    return { pinned: { url }, words: ['Tide 7', 'noon'] };
  },

  everything() {
    const brief = fc.constantFrom(0, 0.001, 1e-320, -1, 1e21);
    const data = fc.tuple(fc.constantFrom('data:', 'data:,', 'data:;base64,'), awkwardText);
    return {
      words: ['demo://resource/dynamic/text/1', 'urn:a'],
      pinned: { data: data.map((parts) => parts.join('')), duration: brief, seconds: brief, stageMs: brief },
    };
  },

  memory: () => ({ words: ['Porto', 'peanuts', 'yesterday', '2020-01-01'] }),

  time: () => ({
    words: ['1583-01-01', '9999-12-31T23:59:59', '2027-03-14T02:30', 'Pacific/Apia', 'IST', 'FREQ=SECONDLY'],
  }),
};

export async function sceneOf(server) {
  const tour = await server.tour();
  return { homes: [], words: [], pinned: {}, ...tour, ...(await SCENES[server.name]?.(tour)) };
}

const LEADS_AWAY = /^[\s"<[]*[/\\]|(^|[^\w.])\.\.($|[^\w.])|%2[ef]|\b(https?|file|ssh|git):/i;

/** Whether a text, read as a path or a URL, stays in the test's directories. No guard of a server is relied on. */
export function staysHome(text, homes) {
  const home = homes.find((path) => text === path || text.startsWith(`${path}/`));
  return !LEADS_AWAY.test(home ? `a${text.slice(home.length)}` : text);
}
