// What a model pays for six tasks, in calls and characters. Each side takes the cheapest way that we found.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { parseHTML } from 'linkedom';
import { figure, printTable, scratch } from './harness.ts';
import { openSide } from './sides.ts';

const COMMIT = 'bb0901f';
/** From Debian's python3.11-doc. */
const ARTICLE = '/usr/share/doc/python3.11/html/howto/unicode.html';
const [OLD_NAME, NEW_NAME] = ['sliceWhole', 'sliceAtCharacter'];

const gitIn = (cwd) => (command) =>
  execFileSync('git', command.split(' '), { cwd, encoding: 'utf8' }).trimEnd();

function clone() {
  const root = scratch();
  execFileSync('git', [
    'clone',
    '--quiet',
    '--no-checkout',
    fileURLToPath(new URL('../..', import.meta.url)),
    root,
  ]);
  gitIn(root)(`checkout --quiet -B main ${COMMIT}`);
  gitIn(root)('remote remove origin');
  return root;
}

const reference = gitIn(clone());
const linesOf = (command) => reference(command).split('\n');
const filesWithName = linesOf(`grep -lw ${OLD_NAME}`);
const sourceLinesWithName = (file) => linesOf(`grep -hw ${OLD_NAME} -- ${file}`);

const site = createServer(({ url }, response) =>
  url === '/article'
    ? response.writeHead(200, { 'content-type': 'text/html' }).end(readFileSync(ARTICLE))
    : response.writeHead(404).end(),
);
await once(site.listen(0, '127.0.0.1'), 'listening');
const origin = `http://127.0.0.1:${site.address().port}`;
const url = `${origin}/article`;

/** A side has done a task when it has been shown all that `needs` gives, and `check` passes. */
const TASKS = {
  'Get oriented': {
    needs: () => [
      'main',
      ...linesOf('ls-files').flatMap((path) => path.split('/').slice(0, 2)),
      reference('show HEAD:README.md'),
    ],
    async ours({ call, root }) {
      await call('git_status');
      await call('directory_tree', { path: root, depth: 2, compact: true });
      await call('read_text_file', { path: 'README.md' });
    },
    async official({ call, root }) {
      await call('git_status', { repo_path: root });
      await call('directory_tree', { path: root, excludePatterns: ['.git', '*/*/*'] });
      await call('read_text_file', { path: 'README.md' });
    },
    shell: ({ run }) => run('git status -sb; git ls-files | cut -d/ -f1-2 | uniq; cat README.md'),
  },
  'Find uses': {
    needs: () =>
      filesWithName.flatMap((file) => [file, ...sourceLinesWithName(file).map((line) => line.trim())]),
    ours: ({ call, root }) => call('grep_files', { path: root, pattern: OLD_NAME }),
    // It cannot search inside files, so it reads the sources. The one other file that has the name is a gift.
    async official({ call, root }) {
      const found = await call('search_files', { path: root, pattern: '**/*.ts' });
      const sources = found.split('\n').map((path) => path.slice(root.length + 1));
      await call('read_multiple_files', { paths: [...new Set([...sources, ...filesWithName])] });
    },
    shell: ({ run }) => run(`git grep -n --heading ${OLD_NAME}`),
  },
  'Rename, knowing the uses': {
    check(git) {
      assert.deepEqual(
        git(`grep -w ${NEW_NAME}`),
        reference(`grep -w ${OLD_NAME}`).replaceAll(OLD_NAME, NEW_NAME),
      );
      assert.deepEqual(git('diff --name-only').split('\n'), filesWithName);
    },
    ours: ({ call, root }) =>
      call('replace_in_files', { path: root, pattern: OLD_NAME, replacement: NEW_NAME }),
    // Each edit changes the first match that is left.
    async official({ call }) {
      for (const path of filesWithName) {
        const uses = linesOf(`grep -ow ${OLD_NAME} -- ${path}`);
        await call('edit_file', { path, edits: uses.map(() => ({ oldText: OLD_NAME, newText: NEW_NAME })) });
      }
    },
    shell: ({ run }) =>
      run(`git grep -l ${OLD_NAME} | xargs sed -i s/${OLD_NAME}/${NEW_NAME}/g; git diff --stat`),
  },
  'Review a diff': {
    needs: () => linesOf('diff HEAD~3').filter((line) => /^[-+]/.test(line)),
    ours: ({ call }) => call('git_diff', { target: 'HEAD~3' }),
    official: ({ call, root }) => call('git_diff', { repo_path: root, target: 'HEAD~3' }),
    shell: ({ run }) => run('git diff HEAD~3'),
  },
  'Read history': {
    needs: () => linesOf('log -50 --format=%h%n%s --abbrev=7'),
    ours: ({ call }) => call('git_log', { max_count: 50, oneline: true }),
    official: ({ call, root }) => call('git_log', { repo_path: root, max_count: 50 }),
    shell: ({ run }) => run('git log --oneline -50'),
  },
  'Read an article': {
    isPossible: existsSync(ARTICLE) && existsSync('/usr/bin/w3m'),
    // The paragraphs and the code. Links are written in several ways, so only the text around them is asked for.
    needs() {
      const { document } = parseHTML(readFileSync(ARTICLE, 'utf8'));
      const texts = [...document.querySelectorAll('[role=main] p')].flatMap(({ childNodes }) =>
        [...childNodes].filter(({ data }) => data),
      );
      return [...texts, ...document.querySelectorAll('[role=main] pre')].map(
        ({ textContent }) => textContent,
      );
    },
    ours: ({ call }) => call('fetch', { url, max_length: 60_000, links: false }),
    official: ({ call }) => call('fetch', { url, max_length: 60_000 }),
    shell: ({ run }) => run(`w3m -dump -O utf8 -cols 9999 ${url}`),
  },
};

const SIDES = { ours: 'Ours', official: 'Official', shell: 'Shell' };
const lettersOf = (text) => text.replaceAll(/[^\p{L}\p{N}]/gu, '');

const rows = {};
const lists = [];
for (const [kind, label] of Object.entries(SIDES)) {
  const side = await openSide(kind, clone(), origin);
  for (const [name, { isPossible = true, needs = () => [], check, ...ways }] of Object.entries(TASKS)) {
    if (!isPossible) continue;
    const { calls, written, shown, text } = await side.measure(ways[kind]);
    const letters = lettersOf(text);
    assert.deepEqual(
      needs().filter((need) => !letters.includes(lettersOf(need))),
      [],
      `${label}: ${name}`,
    );
    check?.(gitIn(side.root));
    gitIn(side.root)('checkout --quiet .');
    rows[name] = { Task: name, ...rows[name], [label]: [calls, written, shown].map(figure).join(' / ') };
  }
  if (kind !== 'shell') lists.push({ Side: label, ...(await side.toolLists()) });
  await side.stop();
}
site.close().closeAllConnections();
printTable('Cost: calls / characters written / characters shown', Object.values(rows));
printTable('Cost: characters of instructions and of tool names, descriptions and input schemas', lists);
