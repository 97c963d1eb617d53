import type { Completer } from '@plumbline-mcp/kit';
import type { Dependencies } from './dependencies.ts';

export const completePath: Completer<Dependencies> = (typed, { sandbox, walkers }, ctx) =>
  walkers.run<string[]>('completions', typed, sandbox, ctx);
