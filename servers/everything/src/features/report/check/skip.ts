import { excerpt, UsageError } from '@plumbline-mcp/kit';
import { RULE_NAMES } from '../rules.ts';
import { STEP_SECTIONS } from './step-sections.ts';

/** A check without a connection has checked nothing, so that row cannot be left out. */
export const SKIPPABLE = [
  ...Object.keys(STEP_SECTIONS).filter((name) => name !== 'connection'),
  ...RULE_NAMES,
];

export function readSkipped(lists: string[]): Set<string> {
  const names = lists.flatMap((list) => list.split(',').map((name) => name.trim()));
  const unknown = names.find((name) => !SKIPPABLE.includes(name));
  if (unknown === undefined) return new Set(names);
  throw new UsageError(
    `--skip takes steps and rules from the scorecard, such as crash, not "${excerpt(unknown)}".`,
  );
}
