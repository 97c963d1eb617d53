import { createContext, Script } from 'node:vm';
import { errorCode, UserError } from '@plumbline-mcp/kit';

const STALL_MS = 5000;

export type Watchdog = <Result>(work: () => Result) => Result;

/** Globs and ignore rules become regular expressions, and only this can stop one that runs away on our thread. */
export function createWatchdog(): Watchdog {
  const context = createContext();
  const script = new Script('work()');
  return (work) => {
    context.work = work;
    try {
      return script.runInContext(context, { timeout: STALL_MS, displayErrors: false });
    } catch (error) {
      if (errorCode(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      throw new UserError(
        `Matching names stalled for ${STALL_MS / 1000} s. Use fewer wildcards in a pattern, or exclude a slow volume.`,
      );
    }
  };
}
