import { readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { launch } from '@plumbline-mcp/kit/client';
import { bundleCommand, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import fc from 'fast-check';
import { expect } from 'vitest';
import { entity, place, toJsonl } from '../../servers/memory/test/helpers.ts';
import { bundleOf, range, report, sample, sized, test } from './run.ts';
import { alarmsIn, brief } from './subject.ts';

const KILLS = sized(10, 500);
const WRITERS = ['a', 'b', 'c'];

/** Goes round a cycle of `[tool, arguments, the state afterwards]`, which starts and ends with nothing. */
class Writer {
  done = 0;

  constructor(name, cycle) {
    const { length } = cycle(name, 0);
    this.name = name;
    this.step = (index) => cycle(name, Math.floor(index / length))[index % length];
  }

  async write(session) {
    const [tool, args] = this.step(this.done);
    const { isError, text } = await session.call(tool, args);
    expect(isError, text).toBeFalsy();
    this.done++;
  }

  /** What a kill left must be the last acknowledged state, or the whole of the next. */
  resumeFrom(found) {
    const acknowledged = this.done === 0 ? {} : this.step(this.done - 1)[2];
    const [tool, , next] = this.step(this.done);
    if (isDeepStrictEqual(found, next)) this.done++;
    else expect(isDeepStrictEqual(found, acknowledged), `${tool} left ${brief(found)}`).toBe(true);
  }
}

/** Kills server after server amid writes, and lets the last one end in peace. */
async function killRepeatedly(server, options, cycle, { stateOf, afterKill }) {
  const command = bundleCommand(bundleOf(server), options);
  const writers = WRITERS.map((name) => new Writer(name, cycle));
  const start = async (work) => {
    const session = await launch(command);
    try {
      for (const writer of writers) writer.resumeFrom(await stateOf(writer.name, session));
      await work(session);
    } finally {
      await session.close();
    }
    expect(alarmsIn(session.process.stderr)).toEqual([]);
  };

  const moment = fc.record({ writes: fc.nat(6), ms: fc.nat(12), isClosing: fc.boolean() });
  const moments = sample(fc.noBias(moment), KILLS);
  // A server that got away in time does not count.
  for (let round = 0, kills = 0; kills < KILLS; round++) {
    const { writes, ms, isClosing } = moments[round % KILLS];
    await start(async (session) => {
      const { child } = session.process;
      const kill = async () => {
        // A server that is closing has writes of its own to make.
        if (isClosing) child.stdin.end();
        await sleep(ms);
        child.kill('SIGKILL');
      };
      let left = writes;
      const keepWriting = async (writer) => {
        for (;;) {
          await writer.write(session);
          if (left-- === 0) void kill();
        }
      };
      const endings = await Promise.allSettled(writers.map(keepWriting));
      for (const { reason } of endings) expect(reason.message).toMatch(/Connection closed|Not connected/);
      await session.process.exited;
      if (child.signalCode !== 'SIGKILL') return;
      kills++;
      afterKill();
    });
  }
  await start((session) => Promise.all(writers.map((writer) => writer.write(session))));
  return writers.reduce((sum, { done }) => sum + done, 0);
}

function fileCycle(name, turn) {
  const [one, copy, moved] = ['one', 'copy', 'moved'].map((file) => `${name}/${file}`);
  const bulk = (word) => `${word} ${turn}\n`.repeat(20_000);
  const [first, second, more] = [bulk('first'), `title\n${bulk('second')}`, bulk('more')];
  const edited = second.replace('title', 'heading');
  const whole = `${edited}line\n${more}`;
  return [
    ['write_file', { path: one, content: first }, { one: first }],
    ['write_file', { path: one, content: second }, { one: second }],
    ['edit_file', { path: one, edits: [{ oldText: 'title', newText: 'heading' }] }, { one: edited }],
    ['append_file', { path: one, content: 'line\n' }, { one: `${edited}line\n` }],
    ['append_file', { path: one, content: more }, { one: whole }],
    ['copy_file', { source: one, destination: copy }, { one: whole, copy: whole }],
    ['move_file', { source: copy, destination: moved }, { one: whole, moved: whole }],
    ['delete_path', { path: one }, { moved: whole }],
    ['delete_path', { path: moved }, {}],
  ];
}

test('killing the filesystem server leaves each file old or new, and loses nothing acknowledged', async () => {
  const root = temporaryDirectory(Object.fromEntries(WRITERS.map((name) => [`${name}/`, ''])));
  const temporaries = () => readdirSync(root, { recursive: true }).filter((path) => path.endsWith('.tmp'));
  let midWrite = 0;
  const writes = await killRepeatedly('filesystem', { args: [root] }, fileCycle, {
    stateOf(name) {
      const files = readdirSync(join(root, name)).filter((file) => !file.endsWith('.tmp'));
      return Object.fromEntries(files.map((file) => [file, readFileSync(join(root, name, file), 'utf8')]));
    },
    afterKill() {
      if (temporaries().length > 0) midWrite++;
    },
  });
  expect(temporaries()).toEqual([]);
  report(`kills: filesystem: ${KILLS} amid ${writes} writes, ${midWrite} with a file half written`);
});

function graphCycle(name, turn) {
  const [one, other, renamed] = graphNames(name);
  const [old, added] = [[`old ${turn}`], range(20).map((n) => `fact ${n} of ${turn}`)];
  const all = [...old, ...added];
  return [
    ['create_entities', { entities: [entity(one, old), entity(other, old)] }, { [one]: old, [other]: old }],
    [
      'add_observations',
      { observations: [{ entityName: one, contents: added }] },
      { [one]: all, [other]: old },
    ],
    ['rename_entity', { name: one, newName: renamed }, { [renamed]: all, [other]: old }],
    ['merge_entities', { names: [renamed], into: other }, { [other]: all }],
    ['delete_entities', { entityNames: [other] }, {}],
  ];
}

const graphNames = (name) => ['one', 'other', 'renamed'].map((word) => `${name} ${word}`);

test('killing the memory server leaves each call whole or undone, and its file whole', async () => {
  // Enough that rewriting the file takes a while.
  const untouched = toJsonl({ entities: range(200).map((n) => entity(`e${n}`, ['x'.repeat(2000)])) });
  const home = place(untouched);
  const temporaries = () => home.list().filter((name) => name.endsWith('.tmp'));
  const drafts = new Set();
  const writes = await killRepeatedly('memory', home.options, graphCycle, {
    async stateOf(name, session) {
      const { entities } = (await session.call('open_nodes', { names: graphNames(name) })).structuredContent;
      return Object.fromEntries(entities.map((each) => [each.name, each.observations]));
    },
    afterKill() {
      for (const name of temporaries()) {
        drafts.add(name);
        // A start clears away only old drafts, since a fresh one may be another process's.
        utimesSync(join(home.directory, name), 0, 0);
      }
      const text = home.text();
      expect(text.startsWith(untouched)).toBe(true);
      expect(() => text.split('\n').map((line) => JSON.parse(line))).not.toThrow();
    },
  });
  expect(temporaries()).toEqual([]);
  report(`kills: memory: ${KILLS} amid ${writes} writes, ${drafts.size} with the file half written`);
});
