// The manual against the project: its links, the names that it uses, and its examples.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join, resolve } from 'node:path';
import { bundleCommand, connect, needs, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, onTestFinished, test } from 'vitest';
import { ENV, repository } from '../../servers/git/test/repository.ts';
import { ROOT, SERVERS } from './servers.ts';

const read = (path) => readFileSync(resolve(ROOT, path), 'utf8');
const found = (text, pattern) => [...text.matchAll(pattern)].map(([, first]) => first);

const FILES = execFileSync('git', ['ls-files', '-co', '--exclude-standard'], { cwd: ROOT, encoding: 'utf8' })
  .split('\n')
  .filter((path) => path && !/(^|\/)fixtures\//.test(path) && existsSync(join(ROOT, path)));
const PAGES = FILES.filter((path) => /^(docs\/.*|((servers|shared)\/[^/]+\/)?README)\.md$/.test(path));
const CHANGELOGS = FILES.filter((path) => path.endsWith('CHANGELOG.md'));

const proseOf = (page) => read(page).replaceAll(/^(`{3,})[\s\S]*?^\1/gm, '');
const linksOf = (page) => found(proseOf(page).replaceAll(/`[^`\n]*`/g, ''), /\]\((?!\w+:)([^)\s]+)\)/g);
const anchorsOf = (page) =>
  found(proseOf(page), /^#+ (.+)/gm).map((title) =>
    title
      .toLowerCase()
      .replaceAll(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

function isBroken(link, page = 'README.md') {
  const [file, anchor] = link.split('#');
  const target = file ? resolve(ROOT, dirname(page), file) : join(ROOT, page);
  return !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
}

test.each([...PAGES, ...CHANGELOGS])('every link in %s leads somewhere', (page) => {
  expect(linksOf(page).filter((link) => isBroken(link, page))).toEqual([]);
});

test('every page that source, scripts and messages name is there', () => {
  const mentions = FILES.filter((path) => /\.(ts|c?js|json|ya?ml|sh|conf)$|^\.ci\//.test(path))
    // The servers' tests make up folders of their own.
    .filter((path) => !/^(servers|shared)\/[^/]+\/test\//.test(path))
    .flatMap((path) =>
      found(read(path), /(?<![\w/])(docs\/[\w-]+\.md(?:#[\w-]+)?)/g).map((link) => [path, link]),
    );
  expect(mentions).not.toEqual([]);
  expect(mentions.filter(([, link]) => isBroken(link))).toEqual([]);
});

test('the README lists every page of docs/', () => {
  expect(linksOf('README.md')).toEqual(
    expect.arrayContaining(PAGES.filter((page) => page.startsWith('docs/'))),
  );
});

test("the kit's README shows exactly what it exports", async () => {
  const rows = read('shared/kit/README.md').split('| Other entry')[0];
  const shown = found(rows, /^\| (`[^|]+)/gm).flatMap((names) => names.match(/\w+/g));
  expect(shown.sort()).toEqual(Object.keys(await import('@plumbline-mcp/kit')).sort());
});

test('every npm script that the manual names is there', () => {
  const { scripts } = JSON.parse(read('package.json'));
  const named = PAGES.flatMap((page) => found(read(page), /npm run (?:-s )?([a-z]+(?::[a-z]+)?)/g));
  expect(named.filter((name) => !(name in scripts))).toEqual([]);
});

test('every flag that the manual gives our commands is in their help', () => {
  const commands = ['config', 'switch', 'doctor', 'call', 'new', 'everything', ...Object.keys(SCENES)];
  const help = commands
    .map((name) => execFileSync(process.execPath, [join(ROOT, 'shared/cli/bin.cjs'), name, '--help']))
    .join('');
  const ours = /(?:plumbline-mcp|start\.js|"\$EVERYTHING") ((?:\\\n|[^`\n])*)/g;
  const flags = PAGES.flatMap((page) =>
    found(read(page), ours).flatMap((line) => found(line, /(--[a-z-]+)/g)),
  );
  expect(flags).toContain('--write');
  expect(flags.filter((flag) => !help.includes(`${flag} `))).toEqual([]);
});

const DOVER = `<title>Tides at Dover</title><nav><a href="/">Home</a></nav><main><h1>Tides at Dover</h1>
<p>High water comes twice a day. See <a href="/moon">the moon</a>.</p><h2>Heights</h2><p>Up to 6.8 metres.</p></main>`;

/** What each README's examples take for granted. */
const SCENES = {
  time: () => ({}),
  'sequential-thinking': () => ({}),
  filesystem: () => ({
    args: [
      temporaryDirectory({
        'src/app.py': 'from cart import *\n\nprint(total([]))\n',
        'src/cart.py':
          'def total(items):\n    result = 0\n    for item in items:\n        result += item.price\n    return result\n',
        'expenses.csv': 'date,amount\n2027-03-01,$12.50\n2027-03-20,$42.00\n2027-04-02,$7.00\nTotal,$61.50\n',
      }),
    ],
  }),
  git() {
    const prices = (shipping) => ({ 'prices.ts': `export const SHIPPING = ${shipping};\n` });
    const repo = repository(prices(4.9));
    repo.git('checkout', '--quiet', '-b', 'free-shipping');
    repo.commit('Ship for free', prices(0));
    repo.git('checkout', '--quiet', 'main');
    repo.commit('Raise shipping', prices(5.9));
    return { args: ['-r', repo.path], env: ENV };
  },
  memory() {
    const entities = [
      { name: 'Maya_Okafor', entityType: 'person', observations: ['Plays the cello', 'Allergic to peanuts'] },
      { name: 'Harbour Works', entityType: 'company', observations: [] },
    ];
    return { prepare: (session) => session.call('create_entities', { entities }) };
  },
  async fetch() {
    const site = createServer((_, response) => response.setHeader('content-type', 'text/html').end(DOVER));
    await new Promise((listening) => site.listen(0, '127.0.0.1', listening));
    onTestFinished(() => void site.close());
    const host = `127.0.0.1:${site.address().port}`;
    return { args: ['--allow-host', host], host };
  },
};

/** A pattern for output as the manual shows it: `…` stands for any text, and white space does not count. */
const patternOf = (shown) =>
  new RegExp(
    `^${shown
      .replaceAll(/\s/g, '')
      .replaceAll(/[^\w…]/g, '\\$&')
      .replaceAll('…', '.*')}$`,
  );

const examplesOf = (name, pattern) => [...read(`servers/${name}/README.md`).matchAll(pattern)];

test.each(SERVERS.filter(({ name }) => name in SCENES))(
  'the calls in the README of $name have real arguments, and give what it shows',
  async ({ name, bundle }) => {
    const { prepare, host = '', ...options } = await SCENES[name]();
    const session = await connect(bundle, options);
    await prepare?.(session);
    const { tools } = await session.client.listTools();
    const here = (text) => text.replaceAll('localhost:3000', host);
    const calls = examplesOf(name, /`([\w-]+) (\{".*?\})`(?:\n\n```\n([\s\S]*?)\n```)?/g);
    expect(calls.filter(([, , , shown]) => shown)).not.toEqual([]);
    for (const [, tool, json, shown] of calls) {
      const args = JSON.parse(here(json));
      const { properties } = tools.find((each) => each.name === tool).inputSchema;
      expect(Object.keys(properties)).toEqual(expect.arrayContaining(Object.keys(args)));
      if (shown === undefined) continue;
      const { text } = await session.call(tool, args);
      expect.soft(text.replaceAll(/\s/g, ''), text).toMatch(patternOf(here(shown)));
    }
  },
);

test.each(examplesOf('everything', /```console\n([\s\S]*?)```/g).map(([, session]) => session))(
  "shell session %# of the everything server's README prints what it shows",
  (session) => {
    needs('POSIX programs');
    const typed = /^(?:\$ | {4}).*\n/gm;
    const script = session
      .match(typed)
      .join('')
      .replaceAll(/^\$ /gm, '')
      .replaceAll(/node \S+start\.js \S+/g, '"$@"');
    const { command, args, ...options } = bundleCommand(join(ROOT, 'servers/everything/dist/main.cjs'));
    const { stdout, stderr } = spawnSync('sh', ['-c', script, 'sh', command, ...args], {
      ...options,
      encoding: 'utf8',
    });
    expect(stdout, stderr).toBe(session.replaceAll(typed, ''));
  },
);

test("the client checks' reference names every rule", async () => {
  const { RULES } = await import('../../servers/everything/src/features/report/rules.ts');
  const rows = [...read('docs/client-checks.md').matchAll(/^\| `([\w-]+)` \| (must|should) \|/gm)];
  expect(Object.fromEntries(rows.map(([, name, level]) => [name, level]))).toEqual(
    Object.fromEntries(Object.entries(RULES).map(([name, { level }]) => [name, level])),
  );
});

test.each(SERVERS.filter(({ official }) => official))('the README counts the tools of $name', ({ name }) => {
  const { tools } = JSON.parse(read(`test/snapshots/${name}.json`));
  expect(read('README.md')).toMatch(new RegExp(`^\\| \\[${name}\\].* \\| ${tools.length} \\|$`, 'm'));
});
