import assert from 'node:assert/strict';
import { interleave, official, ours, printTable, startServer } from './harness.ts';

const ZONES = Intl.supportedValuesOf('timeZone');
const now = (timezone) => ['get_current_time', { timezone }];
const convert = (target_timezone) => [
  'convert_time',
  { source_timezone: 'Europe/London', time: '14:30', target_timezone },
];

const programs = { ours: ours('time'), theirs: official('time') };
const servers = {};
const rows = [];

async function compare(Call, work, timing) {
  const contenders = Object.keys(programs).map((side) => [side, (round) => work(side, round)]);
  const ms = await interleave(Object.fromEntries(contenders), timing);
  rows.push({ Call, 'Ours, ms': ms.ours, 'Official, ms': ms.theirs, 'Times faster': ms.theirs / ms.ours });
}

const first = (call) => async (side) => {
  await servers[side]?.stop();
  servers[side] = await startServer(programs[side]);
  await servers[side].request('tools/list');
  const startedAt = performance.now();
  await servers[side].call(...call);
  return performance.now() - startedAt;
};
await compare('the first `get_current_time`', first(now('Asia/Tokyo')));
await compare('the first `convert_time`', first(convert('Asia/Tokyo')));

await compare(
  'from the spawn to its answer',
  async (side) => {
    await servers[side].stop();
    const startedAt = performance.now();
    servers[side] = await startServer(programs[side]);
    await servers[side].call(...convert('Asia/Tokyo'));
    return performance.now() - startedAt;
  },
  { rounds: 5 },
);

const answers = await Promise.all(
  Object.values(servers).map((server) => server.call(...convert('Asia/Tokyo'))),
);
assert.equal(...answers.map(({ structuredContent }) => structuredContent.target.datetime));

await compare(
  '`get_current_time`, a new zone each time',
  (side, round) => servers[side].call(...now(ZONES[round])),
  { rounds: 301, warmUps: 0 },
);
// A session makes few calls, so these are timed before the code is hot.
await compare('`get_current_time`', (side) => servers[side].call(...now('Asia/Tokyo')), { rounds: 101 });
await compare('`convert_time`', (side) => servers[side].call(...convert('Asia/Tokyo')), { rounds: 101 });
await compare('an unknown zone', (side) => assert.rejects(servers[side].call(...now('Mars/Base'))), {
  rounds: 101,
});

await Promise.all(Object.values(servers).map((server) => server.stop()));
printTable('Time: a call beside the official server, medians', rows);
