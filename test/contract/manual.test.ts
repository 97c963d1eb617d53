import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, SERVERS } from './servers.ts';

const DOCS = readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : []));
const READMES = [
  'README.md',
  'shared/kit/README.md',
  ...SERVERS.map(({ name }) => `servers/${name}/README.md`),
];

const proseOf = (path) => readFileSync(path, 'utf8').replaceAll(/^(`{3,})[\s\S]*?^\1/gm, '');
const linksOf = (page) =>
  [
    ...proseOf(join(ROOT, page))
      .replaceAll(/`[^`\n]*`/g, '')
      .matchAll(/\]\((?!\w+:)([^)\s]+)\)/g),
  ].map(([, link]) => link);
const anchorsOf = (path) =>
  [...proseOf(path).matchAll(/^#+ (.+)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replaceAll(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each([...READMES, ...DOCS])('every link in %s leads somewhere', (page) => {
  const isBroken = (link) => {
    const [file, anchor] = link.split('#');
    const target = file ? resolve(ROOT, dirname(page), file) : join(ROOT, page);
    return !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  };
  expect(linksOf(page).filter(isBroken)).toEqual([]);
});

test('the README lists every page of docs/', () => {
  expect(linksOf('README.md')).toEqual(expect.arrayContaining(DOCS));
});

test("the kit's README shows exactly what it exports", async () => {
  const rows = readFileSync(join(ROOT, 'shared/kit/README.md'), 'utf8').split('| Other entry')[0];
  const shown = [...rows.matchAll(/^\| (`[^|]+)/gm)].flatMap(([, names]) => names.match(/\w+/g));
  expect(shown.sort()).toEqual(Object.keys(await import('@plumbline-mcp/kit')).sort());
});
