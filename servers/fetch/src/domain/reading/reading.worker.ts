import { serveJobs } from '@plumbline-mcp/kit/worker';
import { locate } from './places.ts';
import { read } from './read.ts';
import { forbiddingRule } from './robots-rules.ts';

const tasks = { read, locate, forbiddingRule };

export type Tasks = typeof tasks;

serveJobs(({ task, input }: { task: keyof Tasks; input: never }) => tasks[task](input));
