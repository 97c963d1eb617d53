import { isUtf8 } from 'node:buffer';
import { RawClient } from '@plumbline-mcp/kit/testing';
import fc from 'fast-check';
import { expect } from 'vitest';
import { awkwardText, wrongValue } from './awkward.ts';
import { bundleOf, report, sample, sized, test } from './run.ts';
import { alarmsIn } from './subject.ts';

const LINES = sized(150, 2000);

const METHODS = [
  ...[
    'initialize',
    'server/discover',
    'ping',
    'tools/list',
    'tools/call',
    'prompts/get',
    'completion/complete',
  ],
  ...['resources/list', 'resources/read', 'resources/subscribe', 'logging/setLevel', '__proto__', ''],
];
const FIELDS = [
  'name',
  'arguments',
  'uri',
  'cursor',
  'ref',
  'level',
  '_meta',
  'requestState',
  'inputResponses',
];

const field = fc.oneof(wrongValue, awkwardText, fc.constantFrom('get_current_time', 'time://zone/UTC'));
const shape = fc.record({
  method: fc.constantFrom(...METHODS),
  params: fc.dictionary(fc.constantFrom(...FIELDS), field, { maxKeys: 3 }),
  spoiled: fc.dictionary(fc.constantFrom('jsonrpc', 'method', 'params', 'more'), wrongValue, { maxKeys: 1 }),
  damage: fc.constantFrom('none', 'none', 'none', 'cut', 'byte', 'double', 'nest'),
  at: fc.nat(),
  byte: fc.constantFrom(0, 0x0d, 0x22, 0x5c, 0x7b, 0x80, 0xc3, 0xff),
  ending: fc.constantFrom('\n', '\r\n', '\n\n', ' \n'),
});

function lineOf({ method, params, spoiled, damage, at, byte }, id, _meta) {
  const json = JSON.stringify({ id, jsonrpc: '2.0', method, params: { _meta, ...params }, ...spoiled });
  const bytes = Buffer.from(json);
  // Past the id, so that no two lines share one.
  const place = json.indexOf(',') + (at % (bytes.length - json.indexOf(',')));
  if (damage === 'cut') return bytes.subarray(0, place);
  if (damage === 'byte') return bytes.fill(byte, place, place + 1);
  if (damage === 'double') return Buffer.concat([bytes, bytes]);
  const deep = `${'['.repeat(20_000)}${']'.repeat(20_000)}`;
  return damage === 'nest' ? Buffer.from(json.replace('"params":{', `"params":{"cursor":${deep},`)) : bytes;
}

/** The id of the one reply that is due: the line's own, or null if it is not JSON. */
function idDueTo(bytes) {
  try {
    return isUtf8(bytes) ? JSON.parse(bytes.toString()).id : null;
  } catch {
    return null;
  }
}

const ENVELOPE = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientCapabilities': {},
};

for (const [round, revision] of ['2025-03-26', '2025-11-25', '2026-07-28'].entries()) {
  test(`each damaged line on stdio gets exactly one reply (${revision})`, async () => {
    const isModern = revision === '2026-07-28';
    // The time server reaches no file or host, whatever it is sent.
    const raw = new RawClient(bundleOf('time'));
    await raw.open(isModern ? 'modern' : 'legacy', { revision });
    const due = sample(shape, LINES, round).map((each, index) => {
      const line = lineOf(each, `id ${index}`, isModern ? ENVELOPE : undefined);
      raw.write(Buffer.concat([line, Buffer.from(each.ending)]));
      return idDueTo(line);
    });
    raw.process.child.stdin.end();
    expect(await raw.process.exited).toBe(0);

    const replies = raw.messages.slice(1).filter(({ method }) => !method);
    expect(replies.map(({ id }) => id).sort()).toEqual(due.sort());
    const internal = replies.filter(({ error }) => error?.code === -32603);
    expect([...new Set(internal.map(({ error }) => error.message.slice(0, 200)))]).toEqual([]);
    expect(alarmsIn(raw.process.stderr)).toEqual([]);
    report(`framing: ${LINES} lines in ${revision}`);
  });
}
