import type { ConnectOptions } from './connect.ts';

/** How to start a server, and a successful call of each of its tools, in order. The contract suite plays it. */
export interface Tour extends Pick<ConnectOptions, 'args' | 'env'> {
  calls: [tool: string, args: Record<string, unknown>][];
}
