import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { chromium } from 'playwright-core';

const candidates = process.env.PATH.split(delimiter).flatMap((folder) =>
  ['chromium', 'chromium-browser'].map((name) => join(folder, name)),
);

export const CHROMIUM = process.env.CHROMIUM ?? candidates.find(existsSync);

export const launchBrowser = () => chromium.launch({ executablePath: CHROMIUM, args: ['--disable-quic'] });

/** A page that can reach nothing. `faults` collects what it tried to load, and its errors. */
export async function openPage(browser, options) {
  const page = await browser.newPage({ viewport: { width: 900, height: 600 }, locale: 'en-GB', ...options });
  // Like the tests' own limit, this only catches a hang.
  page.setDefaultTimeout(120_000);
  const faults = [];
  await page.route(/^https?:/, (route) => {
    faults.push(route.request().url());
    return route.abort();
  });
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  return { page, faults };
}

/** Does what a host does for a tool with a page: reads it, calls the tool, and shows it in a sandboxed frame. */
export async function openApp(
  browser,
  client,
  name,
  input = {},
  theme = 'light',
  { width = 900, oldResult, beforeCall } = {},
) {
  const { tools } = await client.listTools();
  const { contents } = await client.readResource({
    uri: tools.find((tool) => tool.name === name)._meta.ui.resourceUri,
  });
  const entryPoints = [fileURLToPath(new URL('host.ts', import.meta.url))];
  const [host] = buildSync({ entryPoints, bundle: true, minify: true, write: false }).outputFiles;
  const { page, faults } = await openPage(browser, { viewport: { width, height: 600 } });
  await page.setContent('<body style="margin: 0">');
  await page.exposeFunction('callTool', async (params) => {
    await beforeCall?.(params);
    return client.callTool(params);
  });
  await page.addScriptTag({ content: host.text });
  const calledAt = performance.now();
  const result = oldResult ?? (await client.callTool({ name, arguments: input }));
  await page.evaluate((app) => globalThis.openApp(app), { html: contents[0].text, input, result, theme });
  const setTheme = (next) => page.evaluate((value) => globalThis.setTheme(value), next);
  return { page, faults, app: page.frameLocator('iframe'), setTheme, calledAt };
}
