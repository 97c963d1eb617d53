import { counted } from '@plumbline-mcp/kit';
import type { ClientReport, FaultReport, Finding, Report, Row } from './format.ts';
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
li p { margin: 0; }
dt { font-weight: 600; }
dd { margin: 0 0 .6rem; }
summary { cursor: pointer; }`;

/** The report as one page that needs no other file. */
export function reportPage(report: Report): string {
  const { omittedClients, clients, scorecard, faultsNotExercised = [] } = report;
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
${scorecard ? groupsOf(scorecard).map(groupSection).join('\n') : ''}
${clients.map(clientSection).join('\n')}
</html>
`;
}

function headlineOf({ findingCount, clients, verdict }: Report): string {
  if (verdict === 'incomplete') return 'Nothing was checked: no client agreed on a revision';
  if (findingCount === 0) return 'No findings';
  const faulty = clients.filter(({ findings }) => findings.length > 0);
  const shown = faulty.flatMap(({ findings }) => findings).length;
  const rest = shown < findingCount ? `, and ${findingCount - shown} in clients that are not shown` : '';
  return `${counted(shown, 'finding')} in ${counted(faulty.length, 'client')}${rest}`;
}

const list = (items: string[]): string => (items.length > 0 ? `<ul>\n${items.join('\n')}\n</ul>` : '');

const item = (outcome: string, title: string, ...lines: string[]): string =>
  `<li class="${outcome}">${title}${lines.map((line) => `<p>${escaped(line)}</p>`).join('')}</li>`;

const titleOf = (name: string, spec?: string): string =>
  spec ? `<a href="${escaped(spec)}"><b>${escaped(name)}</b></a>` : `<b>${escaped(name)}</b>`;

/** Failures are in sight, and the rest is folded. */
function groupSection([title, rows]: [string, Row[]]): string {
  const listOf = (some: Row[]): string =>
    list(
      some.map(({ outcome, name, detail, spec }) =>
        item(outcome, `${titleOf(name, spec)}${outcome === 'failed' ? ' failed' : ''}`, detail),
      ),
    );
  const folded = (['passed', 'not-exercised'] as const).map((outcome) => {
    const some = rowsWith(rows, outcome);
    const summary = `${some.length} ${outcome.replace('-', ' ')}`;
    return some.length > 0 ? `<details><summary>${summary}</summary>${listOf(some)}</details>` : '';
  });
  return `<h2>${title}</h2>\n${listOf(rowsWith(rows, 'failed'))}${folded.join('\n')}`;
}

function clientSection(client: ClientReport): string {
  const { number, name = 'Unnamed client', version = '', findings, faults = [], rules } = client;
  const facts = {
    Declared: client.declared,
    Used: client.used,
    'Declared but unused': client.declaredButUnused,
    Sent: Object.entries(client.methods).map(([method, count]) => `${method} × ${count}`),
    ...(rules && { 'Rules passed': rules.passed, 'Rules not exercised': rules.notExercised }),
  };
  const terms = Object.entries(facts).map(
    ([term, values]) => `<dt>${term}<dd>${escaped(values.join(', ') || 'none')}`,
  );
  return `<h2>${number}. ${escaped(name)} ${escaped(version)}</h2>
<p>${escaped(client.revision ?? 'No revision agreed')} on ${client.transport}. ${findings.length > 0 ? counted(findings.length, 'finding') : 'No findings'}.</p>
${list([...findings.map(findingItem), ...faults.map(faultItem)])}
<details><summary>Features and rules</summary><dl>${terms.join('\n')}</dl></details>`;
}

function findingItem({ rule, level, summary, spec, count, examples }: Finding): string {
  const title = `${titleOf(rule, spec)} ${level.toUpperCase()}, ${counted(count, 'time')}`;
  return item('failed', title, summary, ...examples);
}

const faultItem = ({ fault, count, outcome, reaction }: FaultReport): string =>
  item(
    outcome,
    `Fault ${titleOf(fault)}, ${counted(count, 'time')}${outcome === 'unknown' ? '' : `: ${outcome}`}`,
    reaction,
  );
