import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Probe } from '../../../src/features/report/probe.ts';
import { start, texts } from '../../start.ts';
import { readDigits } from './read-digits.ts';

const markersIn = (text) => text.match(/\d{6}/g) ?? [];

test('the probe is not fitted to the host, and tells its forms apart', async () => {
  const session = await start({ args: ['--client', 'codex'] });
  const report = async (markers) => (await session.call('report-probe', { markers })).text;
  expect(await report([])).toContain('Call probe-host first');

  const { content, structuredContent } = await session.call('probe-host');
  const [text, structured] = [texts({ content }).join(''), JSON.stringify(structuredContent)];
  const [image, link] = [readDigits(content[0].data), content[1].uri];
  await session.call('probe-host', { length: 0 });

  expect(JSON.parse(await report([text, structured, image, link]))).toMatchObject({
    hidden: [],
    cuts: [],
    unknownMarkers: [],
  });
  expect(
    JSON.parse(await report([structured.slice(0, 6000), structured.slice(-6000), '000000'])),
  ).toMatchObject({
    shown: ['structured'],
    hidden: ['text', 'image', 'link'],
    cuts: [{ form: 'structured', from: 5000, to: 53_000 }],
    unknownMarkers: ['000000'],
  });
});

test('any cut that takes a marker lies within the reported one', () => {
  const property = fc.property(
    fc.integer({ min: 100, max: 200_000 }),
    fc.integer({ min: 10, max: 500 }),
    fc.nat(98),
    (length, lineLength, percent) => {
      const probe = new Probe('seed', { length, lineLength, forms: ['text'] });
      const text = probe.longText('text');
      const kept = Math.floor((length * percent) / 100);
      const { cuts } = probe.read(new Set([probe.markers.text, ...markersIn(text.slice(0, kept))]));
      expect([text.length, cuts.length, cuts[0].to]).toEqual([length, 1, length]);
      expect(cuts[0].from).toBeLessThanOrEqual(kept);
      expect(kept - cuts[0].from).toBeLessThan(Math.max(200, length / 58) + 10);
    },
  );
  fc.assert(property, { seed: 24, numRuns: 50 });
});
