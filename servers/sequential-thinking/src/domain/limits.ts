export const LIMITS = {
  charsInThought: 1_000_000,
  charsInBranchId: 200,
  thoughtsInChain: 10_000,
  branchesInChain: 200,
  /** Past this, a chain deletes the text of its oldest thoughts. */
  charsInChain: 4_000_000,
  /** Past either of these, the least recently used chain is deleted. */
  chains: 1000,
  charsInAllChains: 32_000_000,
  idleHours: 24,
};
