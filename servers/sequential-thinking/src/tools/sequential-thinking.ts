import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { LIMITS } from '../domain/limits.ts';

const number = z.int().min(1);

export const sequentialThinking = defineTool(
  'sequentialthinking',
  {
    title: 'Sequential thinking',
    description: [
      'Think through a hard problem one step per call: for plans, analyses and designs whose scope is unclear or that may need a change of course.',
      'Thought 1 starts a new chain. Number later thoughts in order, and send back the chainId.',
      'totalThoughts is only an estimate: change it as you learn.',
      'To correct an earlier thought, set isRevision and revisesThought. To explore an alternative, set branchFromThought and branchId.',
      'State a hypothesis, check it against the earlier steps, and set nextThoughtNeeded to false only once you are satisfied.',
    ].join(' '),
    inputSchema: z.object({
      thought: z.string().max(LIMITS.charsInThought).describe('This step.'),
      nextThoughtNeeded: z.boolean(),
      thoughtNumber: number,
      totalThoughts: number.describe('Your estimate so far.'),
      isRevision: z.boolean().optional(),
      revisesThought: number.optional().describe('The thought that this one corrects.'),
      branchFromThought: number.optional().describe('The thought that this branch starts from.'),
      branchId: z.string().max(LIMITS.charsInBranchId).optional().describe('A short name for the branch.'),
      needsMoreThoughts: z.boolean().optional().describe('The estimate turned out too low.'),
      chainId: z.string().optional().describe('From the last result. Default: your latest chain.'),
    }),
    outputSchema: z.object({
      thoughtNumber: z.number(),
      totalThoughts: z.number(),
      nextThoughtNeeded: z.boolean(),
      branches: z.array(z.string()),
      thoughtHistoryLength: z.number(),
      chainId: z.string(),
      warnings: z.array(z.string()).optional(),
    }),
    // It only changes its own in-memory chain. Repeating a call adds another thought.
    annotations: { ...READS, idempotentHint: false },
  },
  ({ chainId, ...given }, { chains, owner, logThought }: Dependencies) => {
    const thought = { ...given, totalThoughts: Math.max(given.totalThoughts, given.thoughtNumber) };
    const { chain, warnings } = chains.record(owner, chainId || undefined, thought);
    logThought?.(thought);
    return {
      structuredContent: {
        thoughtNumber: thought.thoughtNumber,
        totalThoughts: thought.totalThoughts,
        nextThoughtNeeded: thought.nextThoughtNeeded,
        branches: chain.branches,
        thoughtHistoryLength: chain.thoughts.length,
        chainId: chain.id,
        warnings: warnings.length > 0 ? warnings : undefined,
      },
    };
  },
);
