import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ROOT, SERVERS } from './servers.ts';

function sourcesOf(directory) {
  const root = join(directory, 'src');
  const files = readdirSync(root, { recursive: true }).filter((file) => file.endsWith('.ts'));
  return files.map((file) => {
    const text = readFileSync(join(root, file), 'utf8');
    const imports = [...text.matchAll(/(?:^import |\bfrom |\bimport\()'([^']+)'/gm)].map(([, target]) =>
      target.startsWith('.')
        ? relative(root, resolve(root, dirname(file), target)).replaceAll(sep, '/')
        : target,
    );
    return { file: file.replaceAll(sep, '/'), text, imports };
  });
}

const offending = (sources, isWrong) =>
  sources.flatMap(({ file, imports }) =>
    imports.filter((target) => isWrong(file, target)).map((target) => `${file}: ${target}`),
  );

describe.each(SERVERS)('$name', ({ directory }) => {
  const sources = sourcesOf(directory);

  test('imports run from main to server to tools to domain, and never to another server', () => {
    const isWrong = (file, target) =>
      target === 'main.ts' ||
      (target === 'server.ts' && file !== 'main.ts') ||
      (target.startsWith('../') && target !== '../package.json') ||
      target.startsWith('@plumbline-mcp/server-') ||
      (file.startsWith('domain/') && /^(@modelcontextprotocol\/|(?!domain\/).*\.ts$)/.test(target)) ||
      (file.endsWith('.lazy.ts') && target.startsWith('@plumbline-mcp/kit'));
    expect(offending(sources, isWrong)).toEqual([]);
  });

  test('the core imports no feature, and a feature only those that it needs', () => {
    const featureOf = (path) => /^features\/([^/]+)\//.exec(path)?.[1];
    const needsOf = (feature) => {
      const { text } = sources.find(({ file }) => file === `features/${feature}/index.ts`);
      return [feature, ...(/needs: \[(.*?)\]/s.exec(text)?.[1].match(/[\w-]+/g) ?? []).flatMap(needsOf)];
    };
    const isWrong = (file, target) => {
      if (target === 'features/index.ts') return file !== 'main.ts';
      if (!featureOf(target) || file === 'features/index.ts') return false;
      return !featureOf(file) || !needsOf(featureOf(file)).includes(featureOf(target));
    };
    expect(offending(sources, isWrong)).toEqual([]);
  });

  test('the core has no file that only a feature uses', () => {
    const core = sources.filter(({ file }) => !file.startsWith('features/'));
    const isUnused = ({ file }) =>
      !/^main\.ts$|\.(worker|d)\.ts$/.test(file) && !core.some(({ imports }) => imports.includes(file));
    expect(core.filter(isUnused).map(({ file }) => file)).toEqual([]);
  });

  test('only main reads the command line or the environment, and no module has variables', () => {
    const reads = ({ file, text }) => file !== 'main.ts' && /\bprocess\.(env|argv)\b/.test(text);
    const hasState = ({ text }) => /^(export )?(let|var) /m.test(text);
    expect(sources.filter((source) => reads(source) || hasState(source)).map(({ file }) => file)).toEqual([]);
  });
});

/** One cycle among the files, if there is any. */
function cycleIn(sources) {
  const importsOf = new Map(sources.map(({ file, imports }) => [file, imports]));
  const clear = new Set();
  const visit = (file, trail) => {
    if (trail.includes(file)) return [...trail.slice(trail.indexOf(file)), file];
    if (clear.has(file)) return undefined;
    for (const target of importsOf.get(file) ?? []) {
      const cycle = visit(target, [...trail, file]);
      if (cycle) return cycle;
    }
    clear.add(file);
  };
  return sources.map(({ file }) => visit(file, [])).find(Boolean);
}

const SHARED = readdirSync(join(ROOT, 'shared')).map((name) => ({
  name,
  directory: join(ROOT, 'shared', name),
}));

test.each([...SHARED, ...SERVERS])('$name has no import cycle, not even of types', ({ directory }) => {
  expect(cycleIn(sourcesOf(directory))).toBeUndefined();
});

test("the kit's folders import one way, and stdio needs nothing of HTTP", () => {
  const order = [
    'common',
    'results',
    'definitions',
    'calls',
    'protocol',
    'stdio',
    'http',
    'paths',
    'launch',
    'client',
    'testing',
  ];
  const rankOf = (path) => order.indexOf(path.split('/')[0]);
  const isWrong = (file, target) =>
    file.includes('/') && target.endsWith('.ts') && (rankOf(target) < 0 || rankOf(target) > rankOf(file));
  expect(offending(sourcesOf(join(ROOT, 'shared/kit')), isWrong)).toEqual([]);
});

test('the kit imports no server', () => {
  const isWrong = (_, target) => target.startsWith('@plumbline-mcp/') || target.includes('servers/');
  expect(offending(sourcesOf(join(ROOT, 'shared/kit')), isWrong)).toEqual([]);
});
