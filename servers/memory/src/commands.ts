import { errorCode, UsageError, UserError } from '@plumbline-mcp/kit';
import { exportFile, importFile, type Progress } from './domain/file/transfer.ts';
import type { Counts } from './domain/model.ts';
import { count, listSome } from './domain/wording.ts';
import { type Memory, resolved } from './open-memory.ts';

export async function runImport(memory: Memory, path: string): Promise<void> {
  const { added, damagedLines, recodedLines } = await transfer(memory, path, importFile);
  process.stdout.write(`Added ${describe(added)} to ${memory.database}.\n`);
  warnOf(damagedLines, 'damaged, so kept but not served');
  warnOf(recodedLines, 'not UTF-8, so read as Windows-1252');
}

export async function runExport(memory: Memory, path: string): Promise<void> {
  const counts = await transfer(memory, path, exportFile);
  process.stdout.write(`Wrote ${describe(counts)} to ${path}.\n`);
}

async function transfer<Result>(
  memory: Memory,
  path: string,
  move: (store: Memory['store'], path: string, progress: Progress) => Promise<Result>,
): Promise<Result> {
  const show = (text: string): void => void (process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`));
  try {
    if (resolved(path) === resolved(memory.database)) {
      throw new UsageError(`${path} is the database itself. Name a JSONL file.`);
    }
    return await move(memory.store, resolved(path), (done) => show(`${done.toLocaleString('en')} records…`));
  } catch (error) {
    const code = errorCode(error);
    throw code ? new UserError(`Cannot use ${path} (${code}). Check its folder and the free space.`) : error;
  } finally {
    show('');
    await memory.close();
  }
}

function describe({ entities, observations, relations }: Counts): string {
  return `${count(entities, 'entity', 'entities')}, ${count(observations, 'observation')} and ${count(relations, 'relation')}`;
}

function warnOf(lines: number[], fault: string): void {
  if (lines.length === 0) return;
  process.stderr.write(
    `${lines.length === 1 ? 'Line' : 'Lines'} ${listSome(lines.map(String))}: ${fault}.\n`,
  );
}
