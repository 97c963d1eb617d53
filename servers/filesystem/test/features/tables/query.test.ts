import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { latin1, start, utf16le } from '../../setup.ts';

const rowsOf = (text) =>
  text
    .split('\n')
    .slice(2)
    .map((line) => line.slice(2, -2).split(' | '));
const BY_MONTH = "SELECT strftime('%Y-%m', date) AS month, round(sum(amount), 2), count(*) FROM t GROUP BY 1";

const money = (locale, currency) => (value) =>
  value.toLocaleString(
    locale,
    currency ? { style: 'currency', currency, currencySign: 'accounting' } : { minimumFractionDigits: 2 },
  );
const day = (locale, options) => (date) => date.toLocaleDateString(locale, { timeZone: 'UTC', ...options });
const AMOUNTS = [
  String,
  money('ja-JP-u-nu-fullwide'),
  money('en-US'),
  money('en-US', 'USD'),
  money('de-DE'),
  money('de-DE', 'EUR'),
  money('fr-FR', 'EUR'),
  money('de-CH', 'CHF'),
  money('en-IN', 'INR'),
  money('sv-SE', 'SEK'),
  money('pt-BR', 'BRL'),
  money('nl-NL', 'EUR'),
];
const DATES = [
  (date) => date.toJSON().slice(0, 10),
  (date) => date.toJSON(),
  (date) => String(date / 86_400_000 + 25_569),
  (date) => date.toJSON().slice(0, 10).replaceAll('-', ''),
  (date) => date.toLocaleString('en-US', { timeZone: 'UTC' }),
  ...['en-US', 'en-GB', 'de-DE', 'ja-JP', 'nl-NL'].map((locale) => day(locale)),
  ...['en-US', 'en-GB', 'de-DE', 'fr-FR', 'es-ES'].flatMap((locale) =>
    ['short', 'medium', 'long'].map((dateStyle) => day(locale, { dateStyle })),
  ),
];

test('a table as people save it has the totals of a clean one', async () => {
  const fs = await start();
  const expense = fc.tuple(fc.integer({ min: 0, max: 89 }), fc.integer({ min: -300_000, max: 30_000_000 }));
  const habits = fc.record({
    amount: fc.constantFrom(...AMOUNTS),
    date: fc.constantFrom(...DATES),
    delimiter: fc.constantFrom(',', ';', '\t', '|'),
    above: fc.constantFrom([], [['Expenses, 2027']], [['Account:', 'Savings'], ['Printed', 'today'], []]),
    below: fc.constantFrom('', 'Total', 'Summe:', 'unlabelled', 'remark'),
    hasGaps: fc.boolean(),
    lineEnd: fc.constantFrom('\n', '\r\n', '\r'),
    encode: fc.constantFrom(
      (text) => text,
      (text) => `\ufeff${text}`,
      utf16le,
    ),
  });
  let count = 0;
  const property = fc.asyncProperty(
    fc.array(expense, { minLength: 3, maxLength: 12 }),
    habits,
    async (drawn, habit) => {
      // The 25th and the cents show which way the rest is to be read.
      const expenses = [...drawn, [24, 1999]].map(([days, cents]) => [
        new Date(Date.UTC(2027, 0, 1 + days)),
        cents,
      ]);
      const sum = (some) => some.reduce((total, [, cents]) => total + cents, 0) / 100;
      const last = {
        '': [],
        unlabelled: [['', '', habit.amount(sum(expenses))]],
        remark: [['Made by the bank']],
      };
      const lines = [
        ...habit.above,
        ['Date', 'Payee', 'Amount'],
        ...expenses.flatMap(([date, cents], at) => [
          [habit.date(date), at === 1 ? 'Total Energies' : 'A "shop"; b,\nc', habit.amount(cents / 100)],
          ...(habit.hasGaps && at % 3 === 2 ? [['', '', '']] : []),
        ]),
        ...(last[habit.below] ?? [[habit.below, '', habit.amount(sum(expenses))]]),
      ];
      const quoted = (cell) =>
        cell.includes(habit.delimiter) || /["\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
      const text = lines.map((cells) => cells.map(quoted).join(habit.delimiter)).join(habit.lineEnd);
      const path = `${count++}.csv`;
      writeFileSync(fs.at(path), habit.encode(text));
      const expected = ['2027-01', '2027-02', '2027-03']
        .map((month) => [month, expenses.filter(([date]) => date.toJSON().startsWith(month))])
        .filter(([, some]) => some.length > 0)
        .map(([month, some]) => [month, String(sum(some)), String(some.length)]);
      expect(rowsOf(await fs.ok('query_table', { path, sql: BY_MONTH })), text).toEqual(expected);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test('without sql it gives the columns, and says what was not a number or not counted', async () => {
  const fs = await start({
    'a.csv': latin1('Costs\n\nCode;Café;Cost\n00123;a;1,5\n7;b;n/a\n8;c;2\nTotal;;3,5\n'),
  });
  const said = await fs.said('query_table', { path: 'a.csv' });
  for (const words of [
    '"Code" text, "Café" text, "Cost" number, "Cost_text" text',
    '| 00123 | a | 1.5 | 1,5 |',
    't has 3 rows',
    'header is row 3',
    'as totals: row 7',
    '"n/a" in row 5',
    'not UTF-8',
  ])
    expect(said).toContain(words);
});

test('an ambiguous column is named, and has both readings in place of a guess', async () => {
  const fs = await start({ 'a.csv': 'date;amount\n03/04/2027;1.200\n05/04/2027;2.000\n' });
  expect(await fs.refused('query_table', { path: 'a.csv', sql: BY_MONTH })).toMatch(
    /"date" is ambiguous.*"amount" is ambiguous/s,
  );
  const sql =
    'SELECT min(date_if_day_first), min(date_if_month_first), sum(amount_if_point), sum(amount_if_comma) FROM t';
  expect(rowsOf(await fs.ok('query_table', { path: 'a.csv', sql }))).toEqual([
    ['2027-04-03', '2027-03-04', '3.2', '3200'],
  ]);
});

test.each([
  ['Item,2026,2027\nrope,1,2\n', '"Item" text, "2026" number, "2027" number'],
  ['rope,1\nchain,2\n', '"column1" text, "column2" number'],
  ['Amount\n1,5\n2,25\n', '"Amount" number'],
  ['sep=;\na,b;c\nx;1\n', '"a,b" text, "c" number'],
  ['name,Name,\nx,y,1\n', '"name" text, "Name_2" text, "column3" number'],
  ['name,town\nx,y\nz,w\n', '"name" text, "town" text'],
])('%j has the columns %s', async (text, columns) => {
  const fs = await start({ 'a.csv': text });
  expect(await fs.ok('query_table', { path: 'a.csv' })).toContain(`Columns: ${columns}\n`);
});

test.each([
  ['n,a,b\n1,5,1\n2,5,1\n3,5,\n', 15],
  ['item,unit,a\nx,EUR,5\ny,EUR,6\nTotal,EUR,11\n', 11],
  ['kind,item,a\nFood,x,5\nFood,y,6\nFood total,,11\nRent,z,7\nRent total,,7\nGrand total,,18\n', 18],
  ['payee,a\nGrocer,5\nTotal Energies,6\n', 11],
])('the rows of %j add up to %i', async (text, sum) => {
  const fs = await start({ 'a.csv': text });
  expect(rowsOf(await fs.ok('query_table', { path: 'a.csv', sql: 'SELECT sum(a) FROM t' }))).toEqual([
    [String(sum)],
  ]);
});

test('only one SELECT runs, a misspelt name is no text, and a bad file says why', async () => {
  const fs = await start({ 'a.csv': 'item,cost\nrope,5\n', 'b.csv': 'a,b\n"x,1\ny,2\n', 'c.csv': '' });
  const query = (sql) => ({ path: 'a.csv', sql });
  for (const sql of [
    'DELETE FROM t',
    'SELECT length(randomblob(900000000))',
    'SELECT 1; DELETE FROM t',
    "ATTACH 'b.csv' AS b",
    'WITH x AS (SELECT 1) DELETE FROM t',
    "SELECT readfile('b.csv')",
    'SELECT sum("costs") FROM t',
  ])
    await fs.refused('query_table', query(sql));
  expect(rowsOf(await fs.ok('query_table', query(`SELECT "cost" / 2, ';"' FROM t; -- half`)))).toEqual([
    ['2.5', ';"'],
  ]);
  expect(await fs.refused('query_table', { path: 'b.csv' })).toContain(
    'quotation mark out of place in row 2',
  );
  expect(await fs.refused('query_table', { path: 'c.csv' })).toContain('no rows');
});

test('rows come in pages that add up, and an endless query can be cancelled', async () => {
  const numbers = Array.from({ length: 500 }, (_, at) => String(at));
  const fs = await start({ 'a.csv': `n\n${numbers.join('\n')}` }, { args: ['--max-result-chars', '1000'] });
  const endless = 'WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT count(*) FROM r';
  await expect(
    fs.client.callTool(
      { name: 'query_table', arguments: { path: 'a.csv', sql: endless } },
      { signal: AbortSignal.timeout(1000) },
    ),
  ).rejects.toThrow();
  const pages = await fs.pages('query_table', { path: 'a.csv', sql: 'SELECT n FROM t' });
  expect(pages.length).toBeGreaterThan(3);
  expect(pages.flatMap(rowsOf).flat()).toEqual(numbers);
});
