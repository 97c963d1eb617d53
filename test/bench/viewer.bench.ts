import { launch } from '@plumbline-mcp/kit/client';
import { CHROMIUM, launchBrowser, openApp } from '../apps/browser.ts';
import { largeGraph, store } from '../apps/graphs.ts';
import { interleave, ours, printTable, scratch } from './harness.ts';

if (CHROMIUM) {
  const memory = await launch({
    command: process.execPath,
    args: [ours('memory')],
    env: { HOME: scratch() },
  });
  await store(memory.client, largeGraph(500));
  const browser = await launchBrowser();
  async function draw() {
    const { page, app, calledAt } = await openApp(browser, memory.client, 'show_graph');
    const caption = app.getByText('500 entities');
    await caption.waitFor();
    await caption.evaluate(
      () => new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted))),
    );
    const elapsed = performance.now() - calledAt;
    await page.close();
    return elapsed;
  }
  const times = await interleave({ draw }, { rounds: 5 });
  printTable(`The viewer in Chromium ${browser.version()}, median of 5`, [
    { Work: 'From the call of `show_graph` until 500 entities are painted', ms: times.draw },
  ]);
  await Promise.all([browser.close(), memory.close()]);
} else process.stdout.write('\nChromium is not installed, so the viewer is not measured.\n');
