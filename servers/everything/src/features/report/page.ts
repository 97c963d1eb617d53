import { counted } from '@plumbline-mcp/kit';
import {
  type ClientReport,
  type FaultReport,
  type Finding,
  NOT_REACHED,
  type Report,
  type Row,
  titleOf,
} from './format.ts';
import { escaped } from './markup.ts';
import { groupsOf, rowsWith, verdictLine } from './scorecard.ts';

const STYLE = `
body { font: 16px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 1.5rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.5rem; line-height: 1.3; }
h2 { font-size: 1.2rem; margin-top: 2rem; }
ul { list-style: none; padding: 0; }
li { border-left: 4px solid #8888; margin: .6rem 0; padding: 0 .7rem; }
li.passed { border-color: #2a9d4a; }
li.failed { border-color: #e5372f; background: #e5372f14; }
li.incomplete { border-color: #d98a00; background: #d98a0014; }
li p { margin: 0; }
dt { font-weight: 600; }
dd { margin: 0 0 .6rem; }
summary { cursor: pointer; }`;

/** The report as one page that needs no other file. */
export function reportPage(report: Report): string {
  const { omittedClients, clients, scorecard, faultsNotExercised = [], unfinished = [] } = report;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark">
<title>MCP client report</title>
<style>${STYLE}</style>
<h1>${scorecard ? verdictLine(report) : headlineOf(report)}</h1>
${omittedClients > 0 ? `<p>${counted(omittedClients, 'earlier client')} counted but not shown.</p>` : ''}
${faultsNotExercised.length > 0 ? `<p>Faults that never hit: ${escaped(faultsNotExercised.join(', '))}.</p>` : ''}
${scorecard ? groupsOf(scorecard).map(groupSection).join('\n') : list(unfinished.map((text) => item('incomplete', escaped(text))))}
${byClient(clients)
  .map((connections) => clientSection(connections, !scorecard))
  .join('\n')}
</html>
`;
}

/** The JSON has an entry for each connection, and a reader wants one for each client. */
function byClient(connections: ClientReport[]): ClientReport[][] {
  const keyOf = (one: ClientReport) => (one.name === undefined ? one.number : titleOf(one));
  return [...new Set(connections.map(keyOf))].map((key) => connections.filter((one) => keyOf(one) === key));
}

/** One for each rule. */
function findingsOf(connections: ClientReport[]): Finding[] {
  const byRule = new Map<string, Finding>();
  for (const finding of connections.flatMap(({ findings }) => findings)) {
    const { count = 0, examples = [] } = byRule.get(finding.rule) ?? {};
    const distinct = [...new Set([...examples, ...finding.examples])];
    byRule.set(finding.rule, { ...finding, count: count + finding.count, examples: distinct.slice(0, 3) });
  }
  return [...byRule.values()];
}

function headlineOf({ findingCount, clients, verdict, unfinished }: Report): string {
  if (verdict === 'incomplete')
    return unfinished
      ? 'Incomplete: a client did not finish'
      : 'Nothing was checked: no client agreed on a revision';
  if (findingCount === 0) return 'No findings';
  if (verdict === 'passed') return 'No findings but those that --skip accepts';
  const faulty = byClient(clients)
    .map(findingsOf)
    .filter((findings) => findings.length > 0);
  const hidden = findingCount - clients.flatMap(({ findings }) => findings).length;
  const rest = hidden > 0 ? `, and ${hidden} in clients that are not shown` : '';
  return `${counted(faulty.flat().length, 'finding')} in ${counted(faulty.length, 'client')}${rest}`;
}

const list = (items: string[]): string => (items.length > 0 ? `<ul>\n${items.join('\n')}\n</ul>` : '');

const item = (outcome: string, title: string, ...lines: string[]): string =>
  `<li class="${outcome}">${title}${lines.map((line) => `<p>${escaped(line)}</p>`).join('')}</li>`;

const linked = (name: string, spec?: string): string =>
  spec ? `<a href="${escaped(spec)}"><b>${escaped(name)}</b></a>` : `<b>${escaped(name)}</b>`;

/** What went wrong is in sight, and the rest is folded. */
function groupSection([title, rows]: [string, Row[]]): string {
  const listOf = (some: Row[]): string =>
    list(
      some.map(({ outcome, name, detail, spec }) =>
        item(outcome, `${linked(name, spec)}${spec ? ` ${outcome}` : ''}`, detail),
      ),
    );
  const folded = (words: string, some: Row[]): string =>
    some.length > 0 ? `<details><summary>${some.length} ${words}</summary>${listOf(some)}</details>` : '';
  return [
    `<h2>${title}</h2>`,
    listOf(rows.filter(({ spec, detail }) => spec && detail !== NOT_REACHED)),
    folded(
      'not reached',
      rows.filter(({ detail }) => detail === NOT_REACHED),
    ),
    folded('passed', rowsWith(rows, 'passed')),
    folded('not exercised', rowsWith(rows, 'not-exercised')),
  ].join('\n');
}

/** After a check, the scorecard has the one verdict on each fault. */
function clientSection(connections: ClientReport[], showsFaults: boolean): string {
  const all = (pick: (one: ClientReport) => string | string[] | undefined): string[] => [
    ...new Set(connections.flatMap((one) => pick(one) ?? [])),
  ];
  const inEvery = (pick: (one: ClientReport) => string[] | undefined): string[] =>
    all(pick).filter((name) => connections.every((one) => pick(one)?.includes(name)));
  const findings = findingsOf(connections);
  const sent = (method: string): number =>
    connections.reduce((sum, { methods }) => sum + (methods[method] ?? 0), 0);
  const facts = {
    Declared: all(({ declared }) => declared),
    Used: all(({ used }) => used),
    'Declared but unused': inEvery(({ declaredButUnused }) => declaredButUnused),
    Sent: all(({ methods }) => Object.keys(methods)).map((method) => `${method} × ${sent(method)}`),
    'Rules passed': all(({ rules }) => rules?.passed).filter(
      (name) => !findings.some(({ rule }) => rule === name),
    ),
    'Rules not exercised': inEvery(({ rules }) => rules?.notExercised),
  };
  const terms = Object.entries(facts).map(
    ([term, values]) => `<dt>${term}<dd>${escaped(values.join(', ') || 'none')}`,
  );
  const summary = [
    ...all(
      ({ refusal, revision = 'No revision agreed', transport }) => refusal ?? `${revision} on ${transport}.`,
    ),
    `${counted(connections.length, 'connection')}, ${findings.length > 0 ? counted(findings.length, 'finding') : 'no findings'}.`,
  ];
  const faults = showsFaults ? connections.flatMap((one) => one.faults ?? []) : [];
  return `<h2>${escaped(all(titleOf)[0])}</h2>
<p>${escaped(summary.join(' '))}</p>
${list([...findings.map(findingItem), ...faults.map(faultItem)])}
<details><summary>Features and rules</summary><dl>${terms.join('\n')}</dl></details>`;
}

function findingItem({ rule, level, summary, spec, count, examples, isAccepted }: Finding): string {
  const title = `${linked(rule, spec)} ${level.toUpperCase()}, ${counted(count, 'time')}${isAccepted ? ', accepted' : ''}`;
  return item(isAccepted ? 'accepted' : 'failed', title, summary, ...examples);
}

const faultItem = ({ fault, count, outcome, reaction }: FaultReport): string =>
  item(
    outcome,
    `Fault ${linked(fault)}, ${counted(count, 'time')}${outcome === 'unknown' ? '' : `: ${outcome}`}`,
    reaction,
  );
