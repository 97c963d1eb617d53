import { createBudget, Pace } from '@plumbline-mcp/kit';
import { applyPatch } from 'diff';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { applyEdits } from '../src/domain/edit/apply.ts';
import { formatDiff } from '../src/domain/edit/diff.ts';
import { latin1, numbered, start, utf16be, utf16le } from './setup.ts';

const edit = (oldText, newText, more) => ({ path: 'f', edits: [{ oldText, newText, ...more }] });
const apply = (bytes, edits, encoding) =>
  applyEdits('f', Buffer.from(bytes), edits, encoding, new Pace({ signal: new AbortController().signal }));

describe('an edit changes only what it names', () => {
  test.each([
    ['CRLF', 'a\r\nb\r\n', 'a\nb', 'A\nB', 'A\r\nB\r\n'],
    ['CRLF given as such', 'a\r\nb\r\n', 'a\r\nb', 'A\r\nB\r\nC', 'A\r\nB\r\nC\r\n'],
    ['mixed line ends', 'a\nb\r\nc\n', 'b', 'b\nB', 'a\nb\r\nB\r\nc\n'],
    ['CR', 'a\rb\rc', 'a\nb', 'A\n\nB', 'A\r\rB\rc'],
    ['a last line with no end', 'a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
    ['a BOM', '\ufeffa\n', 'a', 'b', '\ufeffb\n'],
    ['a BOM in oldText', '\ufeffa\n', '\ufeffa', 'b', '\ufeffb\n'],
    ['dollar signs', 'a', 'a', "$& $1 $'", "$& $1 $'"],
    ['like surrogates', '😀', '😀', '😁', '😁'],
    ['Latin-1', latin1('caf\xe9\nx=1\n'), 'x=1', 'x=2', latin1('caf\xe9\nx=2\n')],
    ['Latin-1 on the same line', latin1('caf\xe9 1'), 'café 1', 'café 2', latin1('caf\xe9 2')],
    [
      'UTF-8 with a stray byte',
      latin1('\xc3\xa9\xc3\xa9 \xff 1'),
      '1',
      'é',
      latin1('\xc3\xa9\xc3\xa9 \xff \xc3\xa9'),
    ],
    ['UTF-16LE', utf16le('é\r\nb\r\n'), 'b', '中\n文', utf16le('é\r\n中\r\n文\r\n')],
    ['UTF-16BE', utf16be('a b'), 'b', '😀', utf16be('a 😀')],
  ])('%s', async (_, before, oldText, newText, after) => {
    expect((await apply(before, [{ oldText, newText }])).bytes).toEqual(Buffer.from(after));
  });

  test('a legacy encoding takes new text once it is named, and refuses what it cannot hold', async () => {
    const gbk = Buffer.from('d6d0cec40a', 'hex');
    expect((await apply(gbk, [{ oldText: '文', newText: '国' }], 'gbk')).bytes.toString('hex')).toBe(
      'd6d0b9fa0a',
    );
    await expect(apply(gbk, [{ oldText: '\n', newText: '国' }])).rejects.toThrow('pass its real encoding');
    await expect(apply(gbk, [{ oldText: '文', newText: '😀' }], 'gbk')).rejects.toThrow(
      '"😀" cannot be written in gbk',
    );
  });

  test('no byte outside the edits changes, whatever surrounds them', async () => {
    const noise = fc.array(
      fc.constantFrom(
        'x',
        ' ',
        '\n',
        '\r\n',
        '\r',
        '\xe9',
        '\xc3\xa9',
        '\xf0\x9f\x98\x80',
        '\xe4\xb8',
        '\x80',
      ),
    );
    const word = fc.stringMatching(/^[a-w]{0,5}$/);
    const property = fc.asyncProperty(
      fc.array(fc.tuple(noise, word), { minLength: 1 }),
      noise,
      async (parts, end) => {
        const join = (middle) =>
          `\n${parts.map(([before], index) => before.join('') + middle(index)).join('')}${end.join('')}`;
        const edits = parts
          .map(([, newText], index) => ({ oldText: `<${index}>`, newText: `[${newText}]` }))
          .reverse();
        const { bytes } = await apply(latin1(join((index) => `<${index}>`)), edits);
        expect(bytes.toString('latin1')).toBe(join((index) => `[${parts[index][1]}]`));
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 500 });
  });

  test('edits apply in order, and the diff is a patch that does the same', async () => {
    const text = (maxLength) =>
      fc
        .array(fc.constantFrom('a', 'b', 'c', '\n', '\n', '\n\n\n\n'), { maxLength, size: 'max' })
        .map((parts) => parts.join(''));
    const property = fc.asyncProperty(
      text(80),
      fc.array(fc.tuple(fc.nat(), fc.nat(5), text(4))),
      async (before, steps) => {
        let after = before;
        const edits = steps.flatMap(([at, length, newText]) => {
          const oldText = after.substr(at % (after.length || 1), length + 1);
          if (oldText === '' || after.length > 2000) return [];
          after = after.replaceAll(oldText, newText);
          return [{ oldText, newText, replaceAll: true }];
        });
        const { bytes, original, changes } = await apply(before, edits);
        expect(String(bytes)).toBe(after);
        const patch = formatDiff('f', original, changes, createBudget(0)).slice(
          '```diff\n'.length,
          -'```\n\n'.length,
        );
        expect(applyPatch(before, patch)).toBe(after);
      },
    );
    await fc.assert(property, { seed: 6, numRuns: 1000 });
  });
});

describe('a loose match keeps relative indentation', () => {
  test.each([
    ['if x:\n    a\n    b\n', 'a\nb', 'c\nd', 'if x:\n    c\n    d\n'],
    ['if x:\n\ta\n\tb\n', 'a\nb', 'c\nd\ne', 'if x:\n\tc\n\td\n\te\n'],
    ['\tif x:\n\t\ta\n', 'if x:\n    a', 'if y:\n    if z:\n        a', '\tif y:\n\t\tif z:\n\t\t\ta\n'],
    [
      '    if x:\n        a\n',
      'if x:\n  a',
      'if x:\n  b\n  if y:\n    a',
      '    if x:\n        b\n        if y:\n            a\n',
    ],
    ['    a\n    b\n', 'a\nb', 'if x:\n    a\n\n    b', '    if x:\n        a\n\n        b\n'],
    ['\ta\n\tb\n', 'a\nb', 'if x:\n  a\n  b', '\tif x:\n\t\ta\n\t\tb\n'],
    ['a\nb\n', '    a\n    b', '    c\n        d', 'c\n    d\n'],
    ['  {\n    a\n  }\n', '{\na\n}', '{\nb\n}', '  {\n    b\n  }\n'],
    ['  {\n    a\n    b\n  }\n', '{\na\nb\n}', '{\na\nnew\nb\n}', '  {\n    a\n    new\n    b\n  }\n'],
    ['  a  \n  b\n', 'a\nb', 'c\nb', '  c  \n  b\n'],
    ['a\u00a0b\nc\n', 'a b\nc', 'a b\nd', 'a\u00a0b\nd\n'],
    ['one cafe\u0301 here', 'caf\u00e9', 'bar', 'one bar here'],
    ['x\n  a  \n  b\ny\n', 'a\nb\n', '', 'x\ny\n'],
    ['  a \r\n  b\r\n', 'a\nb\n', 'a\nc\n', '  a \r\n  c\r\n'],
    ['        a\n        b\n', '    a\n    b', '    a\nb', '        a\n    b\n'],
  ])('%j: %j to %j', async (before, oldText, newText, after) => {
    expect(String((await apply(before, [{ oldText, newText }])).bytes)).toBe(after);
  });
});

describe('a doubtful edit is refused and the file is untouched', () => {
  test.each([
    ['a\nb\na\n', edit('a', 'x'), 'occurs 2 times, at lines 1, 3'],
    ['aaa', edit('aa', 'x'), 'occurs 2 times'],
    [' a\n b\n  a\n  b\n', edit('a\nb', 'x'), 'occurs 2 times, at lines 1, 3'],
    ['a', edit('', 'x'), 'oldText is empty'],
    ['x\nfoo(a, b)\n', edit('foo(a,b)', 'x'), '2: foo(a, b)'],
    [
      'x\n  return compute(total, rate);\n',
      edit('compute(totl, rate)', 'x'),
      '2:   return compute(total, rate);',
    ],
    ['one\ntwo\nthree\n', edit('one\n2\nthree', 'x'), '1: one\n2: two\n3: three'],
    ['a', { path: 'f', edits: [...edit('a', 'b').edits, ...edit('z', 'y').edits] }, 'edit 2 of 2'],
    ['a', { ...edit('a', 'b'), expectedHash: '0'.repeat(64) }, 'has changed since it was read'],
    ['a', edit('a', '\ud800'), 'cannot be written'],
    ['a\0b', edit('a', 'b'), 'binary'],
  ])('%j with %j', async (content, args, reason) => {
    const { refused, read } = await start({ f: content });
    expect(await refused('edit_file', args)).toContain(reason);
    expect(read('f')).toBe(content);
  });
});

test('dry_run shows the diff and writes nothing', async () => {
  const { ok, read } = await start({ f: 'a\n```\n' });
  expect(await ok('edit_file', { ...edit('a', 'b'), dry_run: true })).toMatch(
    /^````diff\n.*-a\n\+b\n ```\n````\n\n$/s,
  );
  expect(read('f')).toBe('a\n```\n');
});

test('a large rewrite is applied whole, and its diff says that it is cut', async () => {
  const { ok, read } = await start({ f: numbered(20_000) });
  const diff = await ok('edit_file', edit(numbered(20_000), numbered(20_000, 'row ')));
  expect(diff.length).toBeLessThanOrEqual(60_000);
  expect(diff).toContain('```\n\n[Partial result: the diff is cut');
  expect(read('f')).toBe(numbered(20_000, 'row '));
});

describe('an edit cannot ask for more than memory holds', () => {
  const wide = 'y'.repeat(100_000);
  const doubling = { oldText: 'x'.repeat(1000), newText: 'x'.repeat(2000), replaceAll: true };
  test.each([
    ['a long text in many places', 'x\n'.repeat(10_000), edit('x', wide, { replaceAll: true }), '64.00 MB'],
    ['the same by indentation', 'x\n'.repeat(10_000), edit(' x', wide, { replaceAll: true }), '64.00 MB'],
    [
      'edits that feed each other',
      'x'.repeat(1000),
      { path: 'f', edits: Array(40).fill(doubling) },
      '64.00 MB',
    ],
    ['an ambiguous match by indentation', 'x\n'.repeat(100_000), edit(' x', wide), '100000 times'],
    ['too many matches by indentation', 'x\n'.repeat(250_001), edit(' x', 'y'), 'over 250000 times'],
  ])('%s', async (_, content, args, reason) => {
    const { refused, read } = await start({ f: content });
    expect(await refused('edit_file', args)).toContain(reason);
    expect(read('f') === content).toBe(true);
  });
});
