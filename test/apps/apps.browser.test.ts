import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { bundleCommand, connect, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { CHROMIUM, launchBrowser, openApp, openPage } from './browser.ts';
import { FORTY, largeGraph, SMALL, store } from './graphs.ts';

const bundleOf = (name) => new URL(`../../servers/${name}/dist/main.cjs`, import.meta.url);

const MARKUP = `</script><!--<img src="http://127.0.0.1:9/x" onerror="document.title='ran'">`;
const WITH_MARKUP = {
  entities: [{ name: MARKUP, entityType: `"><b>${MARKUP}`, observations: [MARKUP] }, ...SMALL.entities],
  relations: [{ from: MARKUP, relationType: MARKUP, to: 'Lisbon' }],
};

async function memoryWith(graph) {
  const env = { HOME: temporaryDirectory() };
  const session = await connect(bundleOf('memory'), { env });
  if (graph) await store(session.client, graph);
  return Object.assign(session, { env });
}

const textOf = (locator) => expect.poll(() => locator.allInnerTexts().then((texts) => texts.join('\n')));

describe('show_graph, for a host without Apps', () => {
  test('summarizes what it would draw', async () => {
    const { text } = await (await memoryWith(SMALL)).call('show_graph', { query: 'tide gauges' });
    expect(text).toContain('1 entity matches the search. Showing 1 entity and 2 related, of 5 in all.');
    expect(text).toMatch(/Maya Okafor.*works at.*Harbour Works/);
    expect(text).not.toContain('Lisbon');
  });

  test('says when it shows only the nearest', async () => {
    const { text } = await (await memoryWith(SMALL)).call('show_graph', { query: 'tide zebra' });
    expect(text).toContain('No entity matches the whole search, so these are the nearest');
  });

  test('finds names without their accents or endings, and an exact name first', async () => {
    const annas = Array.from({ length: 1400 }, (_, n) => `Anna ${n}`);
    const entities = [...annas, 'Ann', 'Søren', 'José', 'Maya Okafor'].map((name) => ({
      name,
      entityType: 'person',
      observations: [],
    }));
    const memory = await memoryWith({ entities, relations: [] });
    const first = async (query) =>
      (await memory.call('show_graph', { query }))._meta['plumbline/scene'].nodes[0].name;
    expect(await Promise.all(['jose', 'may oka', 'soren', 'Ann'].map(first))).toEqual([
      'José',
      'Maya Okafor',
      'Søren',
      'Ann',
    ]);
  });

  test('opens a large graph on its best-connected entities, and stays short', async () => {
    const { text, _meta } = await (await memoryWith(largeGraph(2000))).call('show_graph');
    expect(text).toContain('The 300 best-connected of 2,000 entities');
    expect(text.length).toBeLessThan(2000);
    expect(_meta['plumbline/scene'].nodes.filter(({ entityType }) => entityType === 'project')).toHaveLength(
      80,
    );
  });
});

describe.skipIf(!CHROMIUM)('in Chromium', () => {
  let browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());

  const choose = async (app, name) => {
    await app.getByRole('button', { name: 'Show list' }).click();
    await app.getByRole('list', { name: 'Entities' }).getByRole('button', { name }).click();
  };

  test('a click on a drawn entity shows its facts with their dates', async () => {
    const { client } = await memoryWith({ entities: SMALL.entities.slice(0, 1), relations: [] });
    const { app, faults } = await openApp(browser, client, 'show_graph');
    await textOf(app.getByRole('status')).toBe('The whole graph: 1 entity.');
    await app.getByRole('img').click();
    await textOf(app.getByRole('list', { name: 'Facts' })).toMatch(/Allergic to peanuts\s+\d+ \w+ 20\d\d/);
    expect(faults).toEqual([]);
  });

  test('from the keyboard alone, a fact is deleted only after a yes', async () => {
    const memory = await memoryWith(SMALL);
    const { page, app } = await openApp(browser, memory.client, 'show_graph');
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    const stored = async () =>
      (await memory.call('open_nodes', { names: ['José Núñez'] })).structuredContent.entities[0].observations;
    await textOf(app.getByRole('status')).toContain('5 entities');
    await app.getByRole('searchbox').focus();
    await press('Tab', 'Enter', 'Tab', 'ArrowDown', 'Enter');
    await textOf(app.getByRole('list', { name: 'Facts' })).toContain('Runs the café');
    await press('Tab', 'Tab', 'Enter', 'Enter');
    expect(await stored()).toHaveLength(1);
    await press('Enter', 'Shift+Tab', 'Enter');
    await textOf(app.getByRole('list', { name: 'Facts' })).toBe('No facts yet.');
    expect(await stored()).toEqual([]);
    await press('Escape');
    await textOf(app.locator(':focus')).toContain('José Núñez');
  });

  test('searching narrows the picture, and expanding adds to it', async () => {
    const { app } = await openApp(browser, (await memoryWith(SMALL)).client, 'show_graph');
    await app.getByRole('searchbox').fill('due in march');
    await textOf(app.getByRole('status')).toContain('Showing 1 entity and 1 related');
    await choose(app, 'Harbour Works');
    await app.getByRole('button', { name: 'Expand neighbours' }).click();
    await textOf(app.getByRole('list', { name: 'Relations' })).toContain('works at ← Maya Okafor');
    await app.getByRole('searchbox').fill('zebra');
    await textOf(app.getByRole('heading')).toBe('Nothing found');
  });

  const press = (app, name) => app.getByRole('button', { name }).first().click();

  test('each correction reaches the memory, and Undo takes it back', async () => {
    const memory = await memoryWith(SMALL);
    const { app, faults } = await openApp(browser, memory.client, 'show_graph');
    const stored = async () => {
      const { entities, relations } = (await memory.call('read_graph')).structuredContent;
      return JSON.stringify([entities, relations.map((each) => JSON.stringify(each)).sort()]);
    };
    const before = await stored();
    await choose(app, 'Maya Okafor');
    for (const [start, text, gone] of [
      ['Edit fact', 'Allergic to sesame', 'peanuts'],
      ['Remove relation', undefined, 'works at'],
      ['Rename entity', 'Maya Bell', 'Okafor'],
      ['Remove entity', undefined, 'Maya'],
    ]) {
      await press(app, start);
      if (text) await app.getByRole('textbox').fill(text);
      await press(app, text ? 'Save' : 'Yes, remove');
      await app.getByRole('button', { name: 'Undo' }).waitFor();
      expect(await stored()).not.toContain(gone);
      await press(app, 'Undo');
      await app.getByText('Undone:').waitFor();
      expect(await stored()).toBe(before);
      await textOf(app.getByRole('heading')).toBe('Maya Okafor');
    }
    expect(faults).toEqual([]);
  });

  test('a slow delete is sent once and cannot be kept, the panel stays put, and a failed load says so', async () => {
    const observations = [...Array.from({ length: 30 }, (_, n) => `Fact ${n}`), 'long '.repeat(30_000)];
    const memory = await memoryWith({
      entities: [{ name: 'Ann', entityType: 'person', observations }],
      relations: [],
    });
    const calls = { deletions: 0, isDown: true, release: undefined };
    async function beforeCall({ name }) {
      if (name === 'open_nodes' && calls.isDown) throw new Error('away');
      if (name === 'delete_observations' && ++calls.deletions)
        await new Promise((release) => Object.assign(calls, { release }));
    }
    const { app } = await openApp(browser, memory.client, 'show_graph', {}, 'light', { beforeCall });
    await choose(app, 'Ann');
    await textOf(app.getByRole('complementary')).toContain('Could not be loaded');
    calls.isDown = false;
    await press(app, 'Try again');
    await press(app, 'Delete fact: Fact 20');
    await app.getByRole('button', { name: 'Yes, delete' }).dblclick();
    expect(await app.getByRole('button', { name: 'Keep' }).isDisabled()).toBe(true);
    const place = () => app.getByRole('complementary').evaluate((panel) => panel.scrollTop);
    const before = await place();
    await expect.poll(() => calls.release).toBeDefined();
    calls.release();
    await app.getByText('Fact deleted:').waitFor();
    expect([calls.deletions, await place(), await app.locator('.facts li').count()]).toEqual([1, before, 30]);
    expect(before).toBeGreaterThan(0);
  });

  const ANN = { name: 'Ann', entityType: 'person', observations: ['Rows', 'Sings', 'Bakes'] };
  async function openOn(entity = ANN, options = {}) {
    const memory = await memoryWith({ entities: [entity], relations: [] });
    const opened = await openApp(browser, memory.client, 'show_graph', {}, 'light', options);
    if (options.width) await press(opened.app, entity.name);
    else await choose(opened.app, entity.name);
    const stored = async () =>
      (await memory.call('open_nodes', { names: [entity.name], timestamps: true })).structuredContent
        .entities[0];
    return { ...opened, memory, stored };
  }

  test("the page follows the assistant's changes, says what they were, and keeps the drafts", async () => {
    const { app, page, memory, stored } = await openOn();
    for (const fact of ['Sings', 'Rows']) {
      await press(app, `Edit fact: ${fact}`);
      await app.getByRole('textbox', { name: fact }).fill(`${fact} a`);
    }
    await memory.call('replace_observation', { entityName: 'Ann', oldText: 'Rows', newText: 'Sails' });
    await textOf(app.locator('.news')).toMatch(/Rows.*Sails/);
    await page.keyboard.type(' lot');
    await page.keyboard.press('Enter');
    await app.getByText('Fact reworded: “Sails”').waitFor();
    await memory.call('delete_observations', { deletions: [{ entityName: 'Ann', observations: ['Sings'] }] });
    await app.getByRole('textbox', { name: 'Your draft' }).press('Enter');
    await app.getByText('Fact added').waitFor();
    expect((await stored()).observations).toEqual(['Rows a lot', 'Bakes', 'Sings a']);
  });

  test('a second change waits for the first, and each message names its own', async () => {
    const gate = {};
    gate.promise = new Promise((resolve) => Object.assign(gate, { resolve }));
    const beforeCall = ({ name }) => ['delete_observations', 'list_changes'].includes(name) && gate.promise;
    const { app, memory, stored } = await openOn(ANN, { beforeCall });
    await press(app, 'Delete fact: Rows');
    await press(app, 'Yes, delete');
    await press(app, 'Edit fact: Sings');
    await memory.call('replace_observation', { entityName: 'Ann', oldText: 'Sings', newText: 'Hums' });
    await app.getByRole('textbox').fill('Sings alto');
    await press(app, 'Save');
    gate.resolve();
    await textOf(app.getByRole('alert')).toContain('“Sings” was not changed');
    await textOf(app.locator('.outcome')).toContain('Fact deleted: “Rows”');
    await press(app, 'Save');
    await expect.poll(async () => (await stored()).observations).toEqual(['Hums', 'Bakes', 'Sings alto']);
  });

  test('Undo of a rewording leaves the fact as it was, with no past', async () => {
    const { app, memory, stored } = await openOn();
    const before = (await stored()).observationTimes;
    await press(app, 'Edit fact: Rows');
    await app.getByRole('textbox').fill('Rows badly');
    for (const name of ['Save', 'Undo']) await press(app, name);
    await app.getByText('Undone:').waitFor();
    expect(await stored()).toMatchObject({ ...ANN, observationTimes: before });
    expect((await memory.call('recall', { query: 'rows badly' })).text).not.toMatch(/badly|past/);
  });

  test('after a deletion by keyboard, Undo has the focus, and the place is one key back', async () => {
    const { app, page } = await openOn({
      ...ANN,
      observations: Array.from({ length: 50 }, (_, n) => `Fact ${n}`),
    });
    await app.getByRole('button', { name: 'Delete fact: Fact 7' }).press('Enter');
    for (const key of ['Shift+Tab', 'Enter']) await page.keyboard.press(key);
    await textOf(app.locator(':focus')).toBe('Undo');
    await page.keyboard.press('Shift+Tab');
    expect(await app.locator(':focus').getAttribute('aria-label')).toBe('Delete fact: Fact 8');
  });

  test('at 400 px a long type, a long fact and Rename are legible', async () => {
    const entity = { name: 'Annabel Lee', entityType: 'W'.repeat(30), observations: ['line\n'.repeat(30)] };
    const { app } = await openOn(entity, { width: 400 });
    expect((await app.locator('.list .name').boundingBox()).width).toBeGreaterThan(150);
    expect(await app.locator('.facts p').evaluate((fact) => fact.scrollHeight - fact.clientHeight)).toBe(0);
    await press(app, 'Rename entity');
    const [save, panel] = await Promise.all(
      [app.getByRole('button', { name: 'Save' }), app.locator('aside')].map((each) => each.boundingBox()),
    );
    expect(save.y + save.height).toBeLessThanOrEqual(panel.y + panel.height + 1);
  });

  test('an old result is refreshed, with its query shown and its matches marked', async () => {
    const memory = await memoryWith(SMALL);
    const input = { query: 'jose' };
    const oldResult = await memory.client.callTool({ name: 'show_graph', arguments: input });
    await memory.call('delete_entities', { entityNames: ['Lisbon'] });
    const { app } = await openApp(browser, memory.client, 'show_graph', input, 'light', {
      oldResult,
      width: 400,
    });
    await textOf(app.locator('.list .name')).toBe('José Núñez\nMaya Okafor');
    await textOf(app.locator('mark')).toBe('José');
    expect([
      await app.getByRole('searchbox').inputValue(),
      await app.getByRole('list', { name: 'Entities' }).isVisible(),
    ]).toEqual(['jose', true]);
  });

  test('a small graph is labelled fully, also after zooming and fitting', async () => {
    const { app } = await openApp(browser, (await memoryWith(FORTY)).client, 'show_graph', {}, 'light', {
      width: 1200,
    });
    const labels = () =>
      expect.poll(async () => Number(await app.getByRole('img').getAttribute('data-labels')));
    await labels().toBe(40);
    for (const _ of [1, 2]) await press(app, 'Zoom in');
    await labels().toBeLessThan(40);
    await press(app, 'Fit');
    await labels().toBe(40);
  });

  test('read-only hides deleting, and names and facts are never markup', async () => {
    const { env } = await memoryWith(WITH_MARKUP);
    const { client } = await connect(bundleOf('memory'), { env, args: ['--read-only'] });
    const { app, faults } = await openApp(browser, client, 'show_graph');
    await choose(app, '</script>');
    await textOf(app.getByRole('list', { name: 'Facts' })).toContain(MARKUP);
    expect([
      await app.getByRole('button', { name: /Delete/ }).count(),
      await app.locator('img, b').count(),
      faults,
    ]).toEqual([0, 0, []]);
  });

  test("an empty memory says what to do, in the host's theme", async () => {
    const { app, setTheme } = await openApp(browser, (await memoryWith()).client, 'show_graph', {}, 'dark');
    await textOf(app.getByRole('heading')).toBe('Nothing is remembered yet');
    const background = () => app.locator('body').evaluate((body) => getComputedStyle(body).backgroundColor);
    await expect.poll(background).toBe('rgb(21, 24, 30)');
    await setTheme('light');
    await expect.poll(background).toBe('rgb(255, 255, 255)');
  });

  test('an exported page is private, holds the whole graph, and cannot delete', async () => {
    const large = largeGraph(1000);
    const memory = await memoryWith({
      entities: [...large.entities, ...WITH_MARKUP.entities],
      relations: large.relations,
    });
    const file = join(memory.env.HOME, 'graph.html');
    const { command, args, ...options } = bundleCommand(bundleOf('memory'), {
      env: memory.env,
      args: ['export', file],
    });
    execFileSync(command, args, options);
    // Windows has no modes.
    if (process.platform !== 'win32') expect(statSync(file).mode & 0o777).toBe(0o600);

    const { page, faults } = await openPage(browser);
    await page.goto(pathToFileURL(file).href);
    await textOf(page.getByRole('status')).toContain('The 300 best-connected of 1,006 entities');
    await page.getByRole('searchbox').fill('ONERROR');
    await textOf(page.getByRole('status')).toContain('1 entity matches');
    await choose(page, '</script>');
    await textOf(page.getByRole('list', { name: 'Facts' })).toContain(MARKUP);
    expect([await page.getByRole('button', { name: /Delete/ }).count(), await page.title(), faults]).toEqual([
      0,
      'Memory graph',
      [],
    ]);
  });

  test("the everything server's minimal App gets its input, result and theme, and calls a tool", async () => {
    const { client } = await connect(bundleOf('everything'));
    const { app, faults } = await openApp(browser, client, 'show-app', { message: '<i>hi' }, 'dark');
    await textOf(app.locator('#result')).toBe('The app shows: <i>hi');
    await app.getByRole('button').click();
    await textOf(app.locator('dd')).toBe(
      'dark\n{"message":"<i>hi"}\nThe app shows: <i>hi\nEcho: from the app',
    );
    expect(faults).toEqual([]);
  });

  test('the minimal App takes empty content, a cancellation and a long URL, and reports its size', async () => {
    const { client } = await connect(bundleOf('everything'));
    const options = { width: 400, oldResult: { content: [] } };
    const { app, page, faults } = await openApp(browser, client, 'show-app', {}, 'light', options);
    await textOf(app.locator('#result')).toBe('(no content)');
    const notify = (method, params) =>
      page.evaluate(
        (message) => {
          addEventListener('message', ({ data }) => {
            if (data.method === 'ui/notifications/size-changed') globalThis.reported = data.params.height;
          });
          frames[0].postMessage(message, '*');
        },
        { jsonrpc: '2.0', method: `ui/notifications/${method}`, params },
      );
    await notify('tool-result', {
      content: [{ type: 'text', text: `https://example.com/${'a'.repeat(900)}` }],
    });
    await expect.poll(() => page.evaluate(() => globalThis.reported)).toBeGreaterThan(300);
    expect(await app.locator('html').evaluate((html) => html.scrollWidth - html.clientWidth)).toBe(0);
    await notify('tool-cancelled', { reason: 'too slow' });
    await textOf(app.locator('#result')).toBe('Cancelled: too slow');
    expect(faults).toEqual([]);
  });
});
