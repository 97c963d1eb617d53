import { errorCode, UserError } from '@plumbline-mcp/kit';

/** node:sqlite gives SQLite's result codes as numbers, and better-sqlite3 by name. */
const RESULT_NAMES: Record<number, string> = {
  5: 'BUSY',
  8: 'READONLY',
  10: 'IOERR',
  11: 'CORRUPT',
  13: 'FULL',
  14: 'CANTOPEN',
  26: 'NOTADB',
};

function resultName(error: unknown): string | undefined {
  const { errcode } = (error ?? {}) as { errcode?: number };
  return errcode ? RESULT_NAMES[errcode & 0xff] : /^SQLITE_([A-Z]+)/.exec(errorCode(error) ?? '')?.[1];
}

export const isBusy = (error: unknown): boolean => resultName(error) === 'BUSY';

export class DamagedDatabase extends UserError {
  constructor(path: string) {
    super(
      `${path} is damaged or is not a memory database, and was left untouched. ` +
        'Restore it from a backup, or move it away to start again (MEMORY_FILE_PATH, if set, is then imported anew).',
    );
  }
}

/** Words a failure that the user can mend. Any other comes back as it is. */
export function explainFailure(error: unknown, path: string): unknown {
  switch (resultName(error)) {
    case 'CORRUPT':
    case 'NOTADB':
      return new DamagedDatabase(path);
    case 'FULL':
    case 'IOERR':
      return new UserError(
        `The disk that holds ${path} is full or failing. Nothing was changed, and earlier writes are safe. Free some space and try again.`,
      );
    case 'READONLY':
    case 'CANTOPEN':
      return new UserError(
        `${path} cannot be opened for writing. Check its permissions and its folder's, or name another with --database.`,
      );
    case 'BUSY':
      return new UserError(`Another process keeps ${path} locked. Nothing was changed. Try again shortly.`);
    default:
      return error;
  }
}
