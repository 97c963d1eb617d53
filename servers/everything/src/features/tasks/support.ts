import type { InputRequest } from '@modelcontextprotocol/server';
import type { Tool } from '@plumbline-mcp/kit';
import type { Peer } from '../../protocol/peer.ts';
import { TaskStore } from './task-store.ts';

export const TASKS_EXTENSION = 'io.modelcontextprotocol/tasks';

export type TaskSupport = 'forbidden' | 'optional' | 'required';

/** Part of a tool's definition. Its handler stays an ordinary one, whose progress messages become the task's status. */
export const asTask = (taskSupport: 'optional' | 'required') => ({
  listing: { execution: { taskSupport } },
  deadlineMs: 3_600_000,
});

export const taskSupportOf = (tool: Pick<Tool<never>, 'listing'>): TaskSupport =>
  tool.listing?.execution?.taskSupport ?? 'forbidden';

export const tasksOf = (peer: Peer) => peer.own(TaskStore<InputRequest>);
