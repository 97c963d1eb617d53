import type { Outcome, Report, Row } from './format.ts';
import { RULE_NAMES, RULES, type RuleName } from './rules.ts';

const GROUP_TITLES = { feature: 'Features', fault: 'Faults', rule: 'Rules' };
const OUTCOME_WORDS = { passed: 'passed', failed: 'FAILED', 'not-exercised': 'not exercised' };

/** The report with a row for each step and each rule, and the verdict on those. */
export function withScorecard(
  report: Report,
  steps: Row[],
  isComplete: boolean,
  skipped: ReadonlySet<string>,
): Report {
  const rules = RULE_NAMES.map(
    (name): Row => ({
      group: 'rule',
      name,
      ...(skipped.has(name)
        ? { outcome: 'not-exercised', detail: 'Left out by --skip.' }
        : judgeRule(report, name)),
    }),
  );
  const scorecard = [...steps, ...rules];
  const hasFailed = scorecard.some(({ outcome }) => outcome === 'failed');
  return { ...report, verdict: hasFailed ? 'failed' : isComplete ? 'passed' : 'incomplete', scorecard };
}

function judgeRule({ clients }: Report, name: RuleName): Omit<Row, 'group' | 'name'> {
  const finding = clients.flatMap(({ findings }) => findings).find(({ rule }) => rule === name);
  if (finding)
    return { outcome: 'failed', detail: `${finding.examples[0]} ${finding.summary}`, spec: finding.spec };
  const isTested = clients.some(({ rules }) => rules?.passed.includes(name));
  return { outcome: isTested ? 'passed' : 'not-exercised', detail: RULES[name].summary };
}

export const rowsWith = (rows: Row[], outcome: Outcome): Row[] =>
  rows.filter((row) => row.outcome === outcome);

/** The rows of a scorecard under the titles of their groups. */
export const groupsOf = (rows: Row[]): [title: string, rows: Row[]][] =>
  Object.entries(GROUP_TITLES).map(([group, title]) => [title, rows.filter((row) => row.group === group)]);

export function verdictLine({ verdict, scorecard = [] }: Report): string {
  const count = (outcome: Outcome): number => rowsWith(scorecard, outcome).length;
  const counts = `${count('passed')} passed, ${count('failed')} failed, ${count('not-exercised')} not exercised`;
  return `The check ${verdict === 'incomplete' ? 'is incomplete' : verdict}: ${counts}.`;
}

export const messageOf = ({ detail, spec }: Row): string => (spec ? `${detail} ${spec}` : detail);

/** For a terminal or a model. Rules that were not broken are only named. */
export function scorecardText(report: Report): string {
  const line = (row: Row) =>
    `  ${OUTCOME_WORDS[row.outcome].padEnd(13)}  ${row.name.padEnd(17)}  ${messageOf(row)}`;
  const named = (rows: Row[], outcome: Outcome): string[] => {
    const names = rowsWith(rows, outcome).map(({ name }) => name);
    return names.length > 0 ? [`  ${OUTCOME_WORDS[outcome].padEnd(13)}  ${names.join(', ')}`] : [];
  };
  const sections = groupsOf(report.scorecard ?? []).map(([title, rows]) =>
    title === GROUP_TITLES.rule
      ? [
          title,
          ...rowsWith(rows, 'failed').map(line),
          ...named(rows, 'passed'),
          ...named(rows, 'not-exercised'),
        ]
      : [title, ...rows.map(line)],
  );
  const clients = report.clients
    .filter(({ revision }) => revision)
    .map(
      ({ name = 'An unnamed client', version = '', revision, transport }) =>
        `${name} ${version}, ${revision} on ${transport}`,
    );
  const heading = clients.length > 0 ? [...new Set(clients)] : ['No client agreed on a revision.'];
  return printable(
    [heading, ...sections, [verdictLine(report)]].map((lines) => lines.join('\n')).join('\n\n'),
  );
}

/** A client's words must not steer a terminal, and XML cannot hold control characters. */
export const printable = (text: string): string =>
  text.replaceAll(/[^\P{Cc}\n]|[\p{Cs}\ufffe\uffff]/gu, '\ufffd');
