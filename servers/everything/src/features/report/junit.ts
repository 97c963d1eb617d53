import type { Report, Row } from './format.ts';
import { escaped } from './markup.ts';
import { groupsOf, messageOf, rowsWith } from './scorecard.ts';

const UNFINISHED: Row = {
  group: 'feature',
  name: 'complete',
  outcome: 'failed',
  detail: 'The client did not take every step of the check.',
};

/** The scorecard as JUnit XML. What was not exercised is skipped, but an incomplete check must not look green. */
export function junitOf({ scorecard = [], verdict }: Report): string {
  const rows = verdict === 'incomplete' ? [...scorecard, UNFINISHED] : scorecard;
  const suites = groupsOf(rows).flatMap(([title, cases]) => [
    `  <testsuite name="${title}" ${countsOf(cases)}>`,
    ...cases.map(testCase),
    '  </testsuite>',
  ]);
  const head = [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="MCP client check" ${countsOf(rows)}>`,
  ];
  return [...head, ...suites, '</testsuites>', ''].join('\n');
}

const countsOf = (rows: Row[]): string =>
  `tests="${rows.length}" failures="${rowsWith(rows, 'failed').length}" errors="0" skipped="${rowsWith(rows, 'not-exercised').length}"`;

function testCase(row: Row): string {
  const { group, name, outcome } = row;
  const body =
    outcome === 'passed'
      ? ''
      : `<${outcome === 'failed' ? 'failure' : 'skipped'} message="${escaped(messageOf(row))}"/>`;
  return `    <testcase classname="${group}" name="${name}">${body}</testcase>`;
}
