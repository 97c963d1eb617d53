import { excerpt } from '@plumbline-mcp/kit';
import { maskText } from '../../domain/masking.ts';
import type { ClientReport, Finding, Outcome } from './format.ts';
import { RULE_NAMES, RULES, type RuleName } from './rules.ts';
import { addressOf } from './sections.ts';

const MAX_EXAMPLES = 3;

/** Which rules one client was tested on, and how it broke them. */
export class Tally {
  #tested = new Set<RuleName>();
  /** In the order in which they first came. */
  #broken = new Map<RuleName, { count: number; examples: string[] }>();

  get findingCount(): number {
    return this.#broken.size;
  }

  judge(rule: RuleName, problem?: string | false): void {
    this.#tested.add(rule);
    if (!problem) return;
    const { count, examples } = this.#broken.get(rule) ?? { count: 0, examples: [] };
    const distinct = new Set([...examples, maskText(excerpt(problem, 300))]);
    this.#broken.set(rule, { count: count + 1, examples: [...distinct].slice(0, MAX_EXAMPLES) });
  }

  outcomeOf(rule: RuleName): Exclude<Outcome, 'incomplete' | 'accepted'> {
    if (this.#broken.has(rule)) return 'failed';
    return this.#tested.has(rule) ? 'passed' : 'not-exercised';
  }

  byOutcome(): ClientReport['rules'] {
    const rules = (outcome: Outcome) => RULE_NAMES.filter((rule) => this.outcomeOf(rule) === outcome);
    return { passed: rules('passed'), failed: rules('failed'), notExercised: rules('not-exercised') };
  }

  findings(revision: string | undefined): Finding[] {
    return [...this.#broken].map(([rule, evidence]) => {
      const { level, summary } = RULES[rule];
      return { rule, level, summary, spec: addressOf(RULES[rule], revision), ...evidence };
    });
  }

  copy(): Tally {
    const copy = new Tally();
    copy.#tested = new Set(this.#tested);
    copy.#broken = new Map(this.#broken);
    return copy;
  }
}
