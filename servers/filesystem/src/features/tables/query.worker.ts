import { readFileSync } from 'node:fs';
import { table, tableRow } from '@plumbline-mcp/documents';
import { excerpt, messageOf, UserError } from '@plumbline-mcp/kit';
import { serveJobs } from '@plumbline-mcp/kit/worker';
import initSqlJs, { type Database, type SqlValue } from 'sql.js';
import wasmPath from 'sql.js/dist/sql-wasm.wasm';
import { hashOf } from '../../domain/hash.ts';
import { type Loaded, load } from './load.ts';
import type { Source } from './rows.ts';

export interface Job {
  source: Source;
  sql: string | undefined;
  offset: number;
  maxChars: number;
}

export interface Answer {
  header: string;
  rows: string[];
  hasMore: boolean;
  notes: string[];
}

const MAX_CELL_CHARS = 2000;
const MAX_QUERY_BYTES = 512 * 2 ** 20;
const QUOTED_OR_COMMENT = /'[^']*'|`[^`]*`|\[[^\]]*\]|--.*|\/\*[\s\S]*?\*\/|"((?:[^"]|"")*)"/g;

// SQLite as WebAssembly sees only its own memory, so no statement can reach a file.
const engine = initSqlJs({
  wasmBinary: new Uint8Array(readFileSync(new URL(wasmPath, import.meta.url))).buffer,
});

/** The last table, for the next query. */
const kept = new Map<string, Loaded & { database: Database }>();

async function tableOf(source: Source, progress: (rows: number) => void) {
  const key = JSON.stringify({ ...source, bytes: hashOf(source.bytes) });
  const known = kept.get(key);
  if (known) return known;
  for (const { database } of kept.values()) database.close();
  kept.clear();
  const database = new (await engine).Database();
  try {
    const loaded = { ...(await load(database, source, progress)), database };
    database.run(
      `PRAGMA query_only = ON; PRAGMA temp_store = MEMORY; PRAGMA hard_heap_limit = ${MAX_QUERY_BYTES}`,
    );
    kept.set(key, loaded);
    return loaded;
  } catch (error) {
    database.close();
    throw error;
  }
}

serveJobs(async ({ source, sql, offset, maxChars }: Job, emit): Promise<Answer> => {
  const select = selectIn(sql ?? 'SELECT * FROM t LIMIT 5');
  const { database, columns, notes } = await tableOf(source, emit);
  emit('querying');
  try {
    const answer = run(database, select, offset, maxChars);
    return { ...answer, header: sql ? answer.header : `Columns: ${columns}\n\n${answer.header}`, notes };
  } catch (error) {
    const advice = `Text goes in 'single quotes', and a name in "double". The columns of t are: ${excerpt(columns, 4000)}`;
    throw new UserError([`The query failed: ${excerpt(messageOf(error))}. ${advice}`, ...notes].join('\n'));
  }
});

/** SQLite takes a misspelt "name" for text, whose sum is 0. It does not do that with a `name`. */
function selectIn(sql: string): string {
  const bare = sql.replaceAll(QUOTED_OR_COMMENT, ' ');
  if (!/^\s*(select|with|values)\b[^;]*[;\s]*$/i.test(bare))
    throw new UserError(
      'sql must be one SELECT, such as SELECT count(*) FROM t. The file cannot be changed this way.',
    );
  return sql.replaceAll(QUOTED_OR_COMMENT, (whole, name?: string) =>
    name === undefined ? whole : `\`${name.replaceAll('""', '"').replaceAll('`', '``')}\``,
  );
}

/** Sums of decimals end in noise beyond the 15th digit. */
function shown(value: SqlValue): string {
  if (typeof value === 'number')
    return String(Number.isInteger(value) ? value : Number(value.toPrecision(15)));
  return value instanceof Uint8Array ? `[${value.length} bytes]` : excerpt(value ?? '', MAX_CELL_CHARS);
}

function run(database: Database, sql: string, offset: number, maxChars: number) {
  const statement = database.prepare(sql);
  try {
    const rows: string[] = [];
    let hasMore = statement.step();
    for (let skipped = 0; hasMore && skipped < offset; skipped++) hasMore = statement.step();
    for (let chars = 0; hasMore && chars <= maxChars; hasMore = statement.step()) {
      const row = tableRow(statement.get().map(shown), 0).trimEnd();
      chars += row.length;
      rows.push(row);
    }
    return { header: table([statement.getColumnNames()]).trimEnd(), rows, hasMore };
  } finally {
    statement.free();
  }
}
