import { launch } from '@plumbline-mcp/kit/client';
import { CHROMIUM, launchBrowser, openApp } from '../apps/browser.ts';
import { largeGraph, store } from '../apps/graphs.ts';
import { interleave, ours, printTable, SCALES, scratch } from './harness.ts';

async function timeToPaint(browser, entities) {
  const env = { HOME: scratch() };
  const memory = await launch({ command: process.execPath, args: [ours('memory')], env });
  await store(memory.client, largeGraph(entities));
  async function draw() {
    const { page, app, calledAt } = await openApp(browser, memory.client, 'show_graph');
    const caption = app.getByText(/\d entities/);
    await caption.waitFor();
    await caption.evaluate(
      () => new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted))),
    );
    const elapsed = performance.now() - calledAt;
    await page.close();
    return elapsed;
  }
  const times = await interleave({ draw }, { rounds: 5 });
  await memory.close();
  return { 'Entities stored': entities, ms: times.draw };
}

if (CHROMIUM) {
  const browser = await launchBrowser();
  const rows = [];
  for (const scale of SCALES) rows.push(await timeToPaint(browser, 500 * scale));
  printTable(`From \`show_graph\` to the painted graph, in Chromium ${browser.version()}, median of 5`, rows);
  await browser.close();
} else process.stdout.write('\nChromium is not installed, so the viewer is not measured.\n');
