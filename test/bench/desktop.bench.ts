// query_table over a million rows, and duplicates beside jdupes. A row is left out where its program is missing.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { saveAs } from '../../shared/documents/test/oracle/office.ts';
import { interleave, ours, printTable, scratch, startServer } from './harness.ts';

const root = scratch();
const isInstalled = (program) => !spawnSync(program, ['--version']).error;
const row = (n) =>
  `${n},2027-0${1 + (n % 9)}-${10 + (n % 19)},Customer ${n % 977},${((n * 7919) % 100_000) / 100},paid`;
writeFileSync(
  join(root, 'a.csv'),
  `id,date,customer,amount,state\n${Array.from({ length: 1e6 }, (_, n) => row(n)).join('\n')}`,
);
const tables = [
  join(root, 'a.csv'),
  ...(isInstalled('soffice') ? [join(saveAs('xlsx', [join(root, 'a.csv')], root), 'a.xlsx')] : []),
];
const rows = [];
for (const path of tables.filter(existsSync)) {
  const server = await startServer(ours('filesystem'), [root]);
  const times = [];
  for (const group of ["strftime('%m', date)", 'customer']) {
    const start = performance.now();
    await server.call('query_table', { path, sql: `SELECT ${group}, sum(amount) FROM t GROUP BY 1` });
    times.push(performance.now() - start);
  }
  rows.push({
    File: path.slice(-4),
    'First query, ms': times[0],
    'Second, ms': times[1],
    'Peak, MB': server.peakMegabytes(),
  });
  await server.stop();
}
printTable('A million rows of five columns, grouped', rows);

// Sizes of 1 to 21 KB, so that most files share theirs. Every tenth repeats the one before it.
const folder = scratch();
for (let n = 0; n < 50_000; n++) {
  const seed = n - Number(n % 10 === 9);
  if (n % 100 === 0) mkdirSync(join(folder, String(n / 100)));
  writeFileSync(
    join(folder, String(Math.floor(n / 100)), String(n)),
    Buffer.alloc(1000 + ((seed * 7919) % 20_000), `${seed} `),
  );
}
const server = await startServer(ours('filesystem'), [folder, '--max-result-chars', '0']);
const times = await interleave(
  {
    Ours: () => server.call('search_files', { path: '.', duplicates: true }),
    ...(isInstalled('jdupes') && { jdupes: () => spawnSync('jdupes', ['-rq', folder], { stdio: 'ignore' }) }),
  },
  { rounds: 5 },
);
printTable('Duplicates among 50,000 files, median ms', [times]);
await server.stop();
