import { statSync } from 'node:fs';
import { errorCode, listSome, realPathOf, UsageError, UserError } from '@plumbline-mcp/kit';
import type { Store } from '../../domain/store.ts';
import { describeCounts, quote } from '../../domain/wording.ts';
import type { Graphs } from '../../graphs.ts';
import { exportArchive } from './archive/export.ts';
import { archiveVersion } from './archive/format.ts';
import { importArchive } from './archive/import.ts';
import { exportFile, importFile, type Progress } from './file/transfer.ts';

export interface Transfer {
  graphs: Graphs;
  subject: string | undefined;
  path: string;
}

export function runImport(request: Transfer): Promise<void> {
  const { graphs, subject } = request;
  const place = `${subject === undefined ? '' : `the graph of ${quote(subject)} in `}${graphs.placeOf(subject)}`;
  return transfer(request, async (store, path, progress) => {
    if (statSync(path, { throwIfNoEntry: false })?.isFile() && (await archiveVersion(path))) {
      const counts = await importArchive(store, path, progress);
      return { summary: `Added ${describeCounts(counts)}, with their history, to ${place}.` };
    }
    const { added, ...faults } = await importFile(store, path, progress);
    return { summary: `Added ${describeCounts(added)} to ${place}.`, ...faults };
  });
}

export function runExport(
  request: Transfer,
  withHistory: boolean,
  exportPage?: typeof exportFile,
): Promise<void> {
  const { subject } = request;
  return transfer(request, async (store, path, progress) => {
    // A misspelt subject must not replace a backup with an empty one.
    if (subject !== undefined && (await store.read((graph) => graph.totals())).revision === 0) {
      throw new UserError(`${quote(subject)} has no graph. Give the subject as its access tokens spell it.`);
    }
    const isPage = exportPage && /\.html?$/i.test(request.path);
    if (isPage && withHistory) throw new UsageError('A page holds no history. Name a JSONL file for that.');
    const write = isPage ? exportPage : withHistory ? exportArchive : exportFile;
    const counts = await write(store, path, progress);
    return {
      summary: `Wrote ${describeCounts(counts)}${withHistory ? ', with their history,' : ''} to ${request.path}.`,
    };
  });
}

interface Report {
  summary: string;
  damagedLines?: number[];
  recodedLines?: number[];
}

type Move = (store: Store, path: string, progress: Progress) => Promise<Report>;

async function transfer(request: Transfer, move: Move): Promise<void> {
  const { summary, damagedLines = [], recodedLines = [] } = await showingProgress(request, move);
  process.stdout.write(`${summary}\n`);
  warnOf(damagedLines, 'damaged, so kept but not served');
  warnOf(recodedLines, 'not UTF-8, so read as Windows-1252');
}

async function showingProgress({ graphs, subject, path }: Transfer, move: Move): Promise<Report> {
  const show = (text: string): void => void (process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`));
  try {
    if (realPathOf(path) === realPathOf(graphs.placeOf(subject))) {
      throw new UsageError(`${path} is the database itself. Name a JSONL file.`);
    }
    return await move(graphs.of(subject).store, realPathOf(path), (done) =>
      show(`${done.toLocaleString('en')} records…`),
    );
  } catch (error) {
    const code = errorCode(error);
    throw code ? new UserError(`Cannot use ${path} (${code}). Check its folder and the free space.`) : error;
  } finally {
    show('');
    await graphs.close();
  }
}

function warnOf(lines: number[], fault: string): void {
  if (lines.length === 0) return;
  process.stderr.write(
    `${lines.length === 1 ? 'Line' : 'Lines'} ${listSome(lines.map(String))}: ${fault}.\n`,
  );
}
