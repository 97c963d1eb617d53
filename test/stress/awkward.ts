import fc from 'fast-check';

const TEXTS = [
  ...['', ' ', '\n', 'a\r\nb', '\t', '\0', 'a\0b', '\u001b[2J', '\ufeff', '\u202eabc', '\u2028', '\uffff'],
  ...['\ud800', 'a\udc00', '😀', 'e\u0301', 'İß', '中文', 'ﷺ', '٣'],
  ...['__proto__', 'constructor', 'toString', 'null', 'undefined', 'NaN', 'true', '{}', '[]', '[null]'],
  ...['-', '--', '-n', '--help', '--all', '--output=out', '.', './', '~', '@', '@{', '^', ':', ':(', 'a:b'],
  ...['*', '**', '?', '[', '[z-a]', '(', ')', '{', '{a,b}', '!', '!(', '+(a', 'a\\', '$&', '$1', '(?<', '|'],
  ...['%', '%00', '%zz', '%ff', '%s%n', '#', '"', "'", '`', ';', 'AND', 'NEAR(', '<b>', 'a//b', 'a/./b/'],
  ...['0', '-1', '1.5', '1e999', '9'.repeat(30), '0000-00-00', '9999-12-31', '+275760-09-13', '1970-01-01'],
  ...['WzFd', 'bm90IGEgY3Vyc29y', '====', 'utf-16le', 'utf-32', 'utf7', 'latin1', 'gbk', 'hex', 'base64'],
];

const NUMBERS = [
  0,
  -0,
  1,
  -1,
  0.5,
  1e-320,
  255,
  65_536,
  2 ** 31,
  -(2 ** 31),
  2 ** 32,
  2 ** 53 - 1,
  1e21,
  -1e308,
];

/** Just past the usual bounds: a file name, a path, one argument of a program. */
const LENGTHS = [199, 256, 1000, 4096, 33_000, 140_000];

const short = fc.constantFrom(...TEXTS);

const long = fc
  .tuple(fc.constantFrom('a', 'a ', 'a/', '😀', '"', '\n', '(', '1'), fc.constantFrom(...LENGTHS))
  .map(([unit, length]) => unit.repeat(length / unit.length));

export const awkwardText = fc.oneof(
  { arbitrary: short, weight: 8 },
  { arbitrary: fc.string({ size: 'small' }), weight: 2 },
  fc.string({ unit: 'binary' }),
  long,
);

export const awkwardNumber = fc.constantFrom(...NUMBERS);

/** What is wrong for almost any argument. It holds no text that could name a place. */
export const wrongValue = fc.oneof(
  awkwardNumber,
  fc.constantFrom(
    null,
    true,
    '',
    '1e999',
    '[[]]',
    [],
    [null],
    [[1]],
    {},
    JSON.parse('{"__proto__":{"a":1}}'),
  ),
);
