import type { Completer } from '@plumbline-mcp/kit';
import type { Dependencies } from '../../dependencies.ts';

export const completePath: Completer<Dependencies> = (typed, { sandbox, walkers }, ctx) =>
  walkers.run<string[]>('queries', 'completions', typed, sandbox, ctx);
