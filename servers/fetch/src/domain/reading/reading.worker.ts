import { worker } from 'workerpool';
import { Refusal } from './content.ts';
import { locate } from './places.ts';
import { read } from './read.ts';
import { forbiddingRule } from './robots-rules.ts';

const tasks = { read, locate, forbiddingRule };

export type Tasks = typeof tasks;
export type Reply = { result: unknown } | { refusal: string };

async function answer({ task, input }: { task: keyof Tasks; input: never }): Promise<Reply> {
  try {
    return { result: await tasks[task](input) };
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error.message };
    throw error;
  }
}

worker({ answer });
