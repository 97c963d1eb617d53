import { counted } from '@plumbline-mcp/kit';
import type { ClientReport, Finding, Report } from './format.ts';

const STYLE = `
body { font: 16px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; }
table { border-collapse: collapse; width: 100%; margin: 1rem 0; }
th, td { border-bottom: 1px solid #8886; padding: .4rem .6rem; text-align: left; vertical-align: top; overflow-wrap: anywhere; }
th, code { white-space: nowrap; }`;

/** Clients choose their own names and methods, so every value passes through here. */
const text = (value: unknown): string =>
  String(value).replaceAll(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** The report as one page that needs no other file. */
export function reportPage({ findingCount, omittedClients, clients }: Report): string {
  const headline = `${findingCount === 0 ? 'No findings' : counted(findingCount, 'finding')} in ${counted(clients.length + omittedClients, 'client')}`;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark">
<title>MCP client report</title>
<style>${STYLE}</style>
<h1>${headline}</h1>
${omittedClients > 0 ? `<p>${counted(omittedClients, 'earlier client')} counted but not shown.</p>` : ''}
${clients.map(clientSection).join('\n')}
</html>
`;
}

function clientSection(client: ClientReport): string {
  const facts = {
    Connection: [client.transport, client.revision ?? 'no revision agreed'],
    Declared: client.declared,
    Used: client.used,
    'Declared but unused': client.declaredButUnused,
    Sent: Object.entries(client.methods).map(([method, count]) => `${method} × ${count}`),
  };
  const factRows = Object.entries(facts).map(
    ([name, values]) => `<tr><th>${name}<td>${text(values.join(', ') || 'nothing')}`,
  );
  const findings = `<table><tr><th>Rule<th>Level<th>Times<th>What happened\n${client.findings.map(findingRow).join('\n')}</table>`;
  return `<h2>${client.number}. ${text(client.name ?? 'Unnamed client')} ${text(client.version ?? '')}</h2>
${client.findings.length > 0 ? findings : '<p>No findings.</p>'}
<table>${factRows.join('\n')}</table>`;
}

function findingRow({ rule, level, summary, spec, count, examples }: Finding): string {
  const name = `<a href="${text(spec)}"><code>${text(rule)}</code></a><br>${text(summary)}`;
  return `<tr><td>${name}<th>${level.toUpperCase()}<td>${count}<td>${examples.map(text).join('<br>')}`;
}
