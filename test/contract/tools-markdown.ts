const cell = (text = '') => text.replaceAll('|', '\\|').replaceAll('\n', ' ');
const code = (value) => `\`${value}\``;

function typeOf(schema) {
  if (schema.enum) return schema.enum.map(code).join(', ');
  return schema.type === 'array' ? `${typeOf(schema.items ?? {})} list` : (schema.type ?? 'any');
}

function argumentRows(schema, prefix = '') {
  return Object.entries(schema.properties ?? {}).flatMap(([name, field]) => {
    const fallback = field.default === undefined ? '' : code(JSON.stringify(field.default));
    const need = schema.required?.includes(name) ? 'required' : fallback;
    const row = `| ${code(prefix + name)} | ${typeOf(field)} | ${cell(need)} | ${cell(field.description)} |`;
    return [row, ...argumentRows(field.items ?? field, `${prefix}${name}${field.items ? '[]' : ''}.`)];
  });
}

function effectOf({ readOnlyHint, destructiveHint, idempotentHint, openWorldHint }) {
  const change = destructiveHint ? 'May overwrite or remove' : 'Only adds';
  const effect = readOnlyHint ? 'Read-only' : `${change}; ${idempotentHint ? '' : 'not '}safe to repeat`;
  return `${effect}${openWorldHint ? '; reaches outside this machine' : ''}.`;
}

function toolSection(tool) {
  const rows = argumentRows(tool.inputSchema);
  const fields = Object.keys(tool.outputSchema?.properties ?? {});
  return [
    `## ${tool.name}`,
    `**${tool.title}.** ${effectOf(tool.annotations)}`,
    tool.description,
    rows.length > 0 && ['| Argument | Type | Default | Meaning |', '|---|---|---|---|', ...rows].join('\n'),
    fields.length > 0 && `Result fields: ${fields.map(code).join(', ')}.`,
  ];
}

function listSection(title, items, term) {
  if (items.length === 0) return [];
  return [`## ${title}`, items.map((item) => `- ${term(item)}: ${item.description}`).join('\n')];
}

/** A server's TOOLS.md, from its live lists. */
export function toolsMarkdown(title, { tools, prompts, resourceTemplates }) {
  const signature = (prompt) =>
    code(`${prompt.name}(${prompt.arguments.map((arg) => arg.name + (arg.required ? '' : '?')).join(', ')})`);
  const blocks = [
    `# ${title}: tools`,
    'Generated from the running server by `npm run snapshots`.',
    ...tools.flatMap(toolSection),
    ...listSection('Resource templates', resourceTemplates, (template) => code(template.uriTemplate)),
    ...listSection('Prompts', prompts, signature),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
