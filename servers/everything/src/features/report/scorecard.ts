// The scorecard in words.
import { NOT_REACHED, type Outcome, type Report, type Row, titleOf } from './format.ts';

const GROUP_TITLES = { feature: 'Features', fault: 'Faults', rule: 'Rules' };
const OUTCOME_WORDS: Record<Outcome, string> = {
  passed: 'passed',
  failed: 'FAILED',
  incomplete: 'INCOMPLETE',
  accepted: 'accepted',
  'not-exercised': 'not exercised',
};

export const rowsWith = (rows: Row[], outcome: Outcome): Row[] =>
  rows.filter((row) => row.outcome === outcome);

/** The rows of a scorecard under the titles of their groups. */
export const groupsOf = (rows: Row[]): [title: string, rows: Row[]][] =>
  Object.entries(GROUP_TITLES).map(([group, title]) => [title, rows.filter((row) => row.group === group)]);

export function verdictLine({ verdict, scorecard = [] }: Report): string {
  const count = (outcome: Outcome): number => rowsWith(scorecard, outcome).length;
  const ifAny = (['incomplete', 'accepted'] as const).map((one) =>
    count(one) > 0 ? `, ${count(one)} ${one}` : '',
  );
  const counts = `${count('passed')} passed, ${count('failed')} failed${ifAny.join('')}, ${count('not-exercised')} not exercised`;
  return `The check ${verdict === 'incomplete' ? 'is incomplete' : verdict}: ${counts}.`;
}

export const messageOf = ({ detail, spec }: Row): string => (spec ? `${detail} ${spec}` : detail);

/** For a terminal or a model. Rules that were not broken, and steps that were not reached, are only named. */
export function scorecardText(report: Report): string {
  const line = (outcome: Outcome, text: string) => `  ${OUTCOME_WORDS[outcome].padEnd(13)}  ${text}`;
  const isOnlyNamed = ({ group, spec, detail }: Row) => (group === 'rule' && !spec) || detail === NOT_REACHED;
  const sections = groupsOf(report.scorecard ?? []).map(([title, rows]) => [
    title,
    ...rows
      .filter((row) => !isOnlyNamed(row))
      .map((row) => line(row.outcome, `${row.name.padEnd(17)}  ${messageOf(row)}`)),
    ...(['incomplete', 'passed', 'not-exercised'] as const).flatMap((outcome) => {
      const names = rowsWith(rows.filter(isOnlyNamed), outcome).map(({ name }) => name);
      return names.length > 0
        ? line(outcome, `${outcome === 'incomplete' ? 'Not reached: ' : ''}${names.join(', ')}`)
        : [];
    }),
  ]);
  const clients = report.clients.flatMap((client) => {
    if (client.refusal) return `${titleOf(client)}: ${client.refusal}`;
    return client.revision ? `${titleOf(client)}, ${client.revision} on ${client.transport}` : [];
  });
  const heading = clients.length > 0 ? [...new Set(clients)] : ['No client agreed on a revision.'];
  return printable(
    [heading, ...sections, [verdictLine(report)]].map((lines) => lines.join('\n')).join('\n\n'),
  );
}

/** A client's words must not steer a terminal, and XML cannot hold control characters. */
export const printable = (text: string): string =>
  text.replaceAll(/[^\P{Cc}\n]|[\p{Cs}\ufffe\uffff]/gu, '\ufffd');
