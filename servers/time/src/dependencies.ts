import type { Environment } from './domain/interpreter.ts';
import type { RuleWorkers } from './domain/recurrence/workers.ts';

export interface Dependencies extends Environment {
  ruleWorkers: RuleWorkers;
}
