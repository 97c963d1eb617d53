// The everything server's probe and check, against what docs/hosts.md says of each host.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import { readDigits } from '../../servers/everything/test/features/report/read-digits.ts';
import { drive } from './drive.ts';
import { HOSTS } from './hosts.ts';

/** Hosts wrap a result in their own words and in layers of escapes. This finds the object that begins with `key`. */
function objectIn(text, key) {
  const plain = text.replaceAll(/\\+n/g, ' ').replaceAll(/\\+"/g, '"');
  const start = plain.search(new RegExp(`\\{\\s*"${key}"`));
  let depth = 0;
  for (const { 0: brace, index } of plain.slice(start).matchAll(/[{}]/g)) {
    depth += brace === '{' ? 1 : -1;
    if (depth === 0) return JSON.parse(plain.slice(start, start + index + 1));
  }
  throw new Error(`No object with ${key} in: ${text}`);
}

async function probe(call, shape) {
  const { text, images } = await call('everything', 'probe-host', shape);
  const markers = [...new Set(text.match(/\b\d{6}\b/g)), ...images.map(readDigits)];
  return objectIn((await call('everything', 'report-probe', { markers })).text, 'summary');
}

/** Does as the prompt says, with tools alone. */
async function takeCheck(call) {
  for (let answer = {}; ; ) {
    const { text } = await call('everything', 'next-check-step', answer);
    if (/"done\\*":\s*true/.test(text)) return;
    const { step, method, params } = objectIn(text, 'done');
    answer = { step };
    if (method !== 'tools/call') continue;
    const shown = (await call('everything', params.name, params.arguments)).text;
    answer[
      /error|fail|does not match|invalid/i.test(shown.replace(/isError\W+false/, '')) ? 'error' : 'result'
    ] = shown;
  }
}

const STRUCTURED = { shown: ['structured'], failed: ['bad-schema'] };
const TEXT_ONLY = { forms: ['text'] };

/** `shown` is for a result with every form, and `cut` for 58,000 characters of text alone. */
const EXPECTED = {
  'Claude Code': { shown: ['structured', 'image', 'link'], cut: [1000, 58_000], failed: [] },
  'Codex with gpt-5.5': { ...STRUCTURED, cut: [23_000, 35_000] },
  'Codex with gpt-6.1-sol': {
    ...STRUCTURED,
    shown: ['text', 'structured', 'image', 'link'],
    cut: [19_000, 39_000],
  },
  'Codex with an-unknown-model': { ...STRUCTURED, cut: [5000, 53_000] },
  'Gemini CLI': { shown: ['text', 'image', 'link'], cut: [7000, 27_000], failed: ['pages-not-followed'] },
  opencode: {
    shown: ['text', 'image'],
    cut: [50_000, 58_000],
    maxLines: 2000,
    failed: ['cancelled-after-answer'],
  },
};

test.each(HOSTS)('$title is probed and checked', async (host) => {
  const {
    shown,
    cut: [from, to],
    maxLines,
    failed,
  } = EXPECTED[host.title];
  const file = join(temporaryDirectory(), 'check.json');
  // No model can set a timeout, so that step would only wait.
  const servers = { everything: ['--page-size', '30', '--skip', 'timeout', '--report', file] };

  await drive(host, { servers, isTyped: true }, async (call) => {
    expect.soft(await probe(call, {})).toMatchObject({ shown, unknownMarkers: [] });
    if (!shown.includes('image'))
      expect.soft((await probe(call, { forms: ['text', 'image'], length: 0 })).hidden).toEqual([]);
    expect.soft((await probe(call, TEXT_ONLY)).cuts).toEqual([{ form: 'text', from, to }]);
    if (maxLines) {
      const { cuts } = await probe(call, { ...TEXT_ONLY, length: 29_000, lineLength: 10 });
      expect.soft(cuts[0].from / 10).toBeCloseTo(maxLines, -2.5);
    }

    await takeCheck(call);
    // A host may kill the server, so the report is read while it runs.
    const scorecard = () => JSON.parse(readFileSync(file, 'utf8')).scorecard ?? [];
    await expect.poll(() => scorecard().at(0) && JSON.stringify(scorecard())).toMatch(/^(?!.*get this far)/);
    const named = (outcome) => scorecard().flatMap((row) => (row.outcome === outcome ? row.name : []));
    expect(named('failed')).toEqual(failed);
    expect(named('passed')).toEqual(expect.arrayContaining(['call-tool', 'split', 'duplicate']));
  });
});
