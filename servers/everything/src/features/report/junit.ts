import type { Outcome, Report, Row } from './format.ts';
import { escaped } from './markup.ts';
import { groupsOf, messageOf } from './scorecard.ts';

/** An incomplete check must not look green. */
const ELEMENTS: Record<Outcome, 'failure' | 'skipped' | undefined> = {
  passed: undefined,
  failed: 'failure',
  incomplete: 'failure',
  accepted: 'skipped',
  'not-exercised': 'skipped',
};

export function junitOf({ scorecard = [] }: Report): string {
  const suites = groupsOf(scorecard).flatMap(([title, cases]) => [
    `  <testsuite name="${title}" ${countsOf(cases)}>`,
    ...cases.map(testCase),
    '  </testsuite>',
  ]);
  const head = [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="MCP client check" ${countsOf(scorecard)}>`,
  ];
  return [...head, ...suites, '</testsuites>', ''].join('\n');
}

function countsOf(rows: Row[]): string {
  const count = (element: string): number =>
    rows.filter(({ outcome }) => ELEMENTS[outcome] === element).length;
  return `tests="${rows.length}" failures="${count('failure')}" errors="0" skipped="${count('skipped')}"`;
}

function testCase(row: Row): string {
  const { group, name, outcome } = row;
  const element = ELEMENTS[outcome];
  const message = `${outcome === 'accepted' ? 'Accepted by --skip. ' : ''}${messageOf(row)}`;
  const body = element ? `<${element} message="${escaped(message)}"/>` : '';
  return `    <testcase classname="${group}" name="${name}">${body}</testcase>`;
}
