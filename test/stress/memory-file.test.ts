import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect } from 'vitest';
import { entity, place, readAll, start } from '../../servers/memory/test/helpers.ts';
import { awkwardText } from './awkward.ts';
import { check, report, sized, test } from './run.ts';
import { alarmsIn } from './subject.ts';

const FILES = sized(3, 50);

const text = awkwardText.filter((each) => each.length < 5000 && each.isWellFormed());
const JUNK = [
  ...'{}[]",:\\ \t\0',
  '\xff',
  '\xc3',
  '\xef\xbb\xbf',
  'null',
  '"type"',
  '"entity"',
  '"entities"',
  '1',
];

const line = fc.record({
  name: text,
  observations: fc.uniqueArray(text, { maxLength: 3 }),
  extra: fc.option(fc.jsonValue({ maxDepth: 2 }), { nil: undefined }),
  damage: fc.constantFrom('none', 'none', 'cut', 'junk'),
  at: fc.nat(),
  junk: fc.array(fc.constantFrom(...JUNK), { maxLength: 8 }).map((pieces) => pieces.join('')),
  ending: fc.constantFrom('\n', '\r\n', '\r', '\n\n'),
});

/** Lines are held as Latin-1, one character for each byte. */
function written({ name, observations, extra, damage, at, junk }, index) {
  const whole = entity(`${index} ${name}`, observations);
  const bytes = Buffer.from(JSON.stringify({ type: 'entity', ...whole, extra })).toString('latin1');
  if (damage === 'none') return { bytes, whole };
  return { bytes: damage === 'cut' ? bytes.slice(0, 2 + (at % (bytes.length - 2))) : `${junk}?${junk}?` };
}

test('in a damaged memory file, each whole record is served and each other line is kept', async () => {
  const file = fc.tuple(fc.constantFrom('', '\xef\xbb\xbf'), fc.array(line, { maxLength: 40, size: 'max' }));
  await check(file, FILES, async ([mark, shapes]) => {
    const lines = shapes.map(written);
    const first = `${JSON.stringify({ type: 'entity', ...entity('First') })}\n`;
    const body = lines.map(({ bytes }, index) => bytes + shapes[index].ending).join('');
    const home = place(Buffer.from(mark + first + body, 'latin1'));
    const memory = await start(home.options);
    await memory.create(entity('Last'));
    const { graph } = await readAll(memory, 'read_graph');
    await memory.close();

    expect(graph.entities).toEqual([
      entity('First'),
      ...lines.flatMap(({ whole }) => whole ?? []),
      entity('Last'),
    ]);
    const saved = readFileSync(home.file, 'latin1').split('\n');
    const lost = lines.filter(({ bytes }) => !saved.includes(bytes.replace(/^\xef\xbb\xbf/, '')));
    expect(lost).toEqual([]);
    expect(alarmsIn(memory.process.stderr)).toEqual([]);
  });
  report(`memory file: ${FILES} damaged files`);
});
