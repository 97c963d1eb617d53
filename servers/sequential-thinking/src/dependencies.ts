import type { Thought } from './domain/chain.ts';
import type { Chains, Owner } from './domain/chains.ts';

export interface Dependencies {
  chains: Chains;
  owner: Owner;
  logThought: ((thought: Thought) => void) | undefined;
}
