import { excerpt } from '@plumbline-mcp/kit';
import { maskText } from '../domain/masking.ts';
import type { Finding } from './format.ts';
import { RULES, type RuleName, sectionOf } from './rules.ts';

const MAX_EXAMPLES = 3;

/** Findings by rule, in the order in which they first came. */
export type Tally = Map<RuleName, Finding>;

export function addFinding(tally: Tally, rule: RuleName, example: string, isModern: boolean): void {
  const { level, summary } = RULES[rule];
  const before = tally.get(rule) ?? {
    rule,
    level,
    summary,
    spec: sectionOf(rule, isModern),
    count: 0,
    examples: [],
  };
  const examples = [...new Set([...before.examples, maskText(excerpt(example, 300))])].slice(0, MAX_EXAMPLES);
  tally.set(rule, { ...before, count: before.count + 1, examples });
}
