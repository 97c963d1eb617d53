// The skills extension of 2026-07-28: two skills, whose files are ordinary resources.
// https://github.com/modelcontextprotocol/ext-skills/blob/main/specification/stable/skills.mdx
import { ProtocolError, ProtocolErrorCode, type Server } from '@modelcontextprotocol/server';
import { defineResource, excerpt, sha256 } from '@plumbline-mcp/kit';
import * as z from 'zod';

const SKILLS = [
  {
    path: 'add-numbers',
    frontmatter: { name: 'add-numbers', description: 'Adds two numbers with the everything server.' },
    body: 'Call the tool get-sum, and word the answer as references/wording.md says.',
    others: { 'references/wording.md': 'Give the sum alone, followed by ∎.\n' },
  },
  {
    path: 'demo/weather/forecast',
    frontmatter: { name: 'forecast', description: 'Gives made-up weather for a city.', license: 'MIT' },
    body: 'Call the tool get-structured-content with the city.',
    others: {},
  },
].map(({ path, frontmatter, body, others }) => {
  const yaml = Object.entries(frontmatter).map(([key, value]) => `${key}: ${value}\n`);
  const texts = { 'SKILL.md': `---\n${yaml.join('')}---\n\n${body}\n`, ...others };
  const files = Object.entries(texts).map(([file, text]) => ({ file, text, uri: `skill://${path}/${file}` }));
  return { uri: `skill://${path}/SKILL.md`, frontmatter, files };
});

export const skillFiles = SKILLS.flatMap(({ frontmatter: { name, description }, files }) =>
  files.map(({ file, text, uri }) =>
    defineResource(
      uri,
      file === 'SKILL.md'
        ? { name, title: `The skill ${name}`, description, mimeType: 'text/markdown' }
        : { name: file, title: file, description: `A file of the skill ${name}.`, mimeType: 'text/markdown' },
      () => ({ text }),
    ),
  ),
);

const CAPABILITY = { extensions: { 'io.modelcontextprotocol/skills': {} } };
const CACHE = { ttlMs: 3_600_000, cacheScope: 'public' };
const byCursor = { params: z.object({ cursor: z.string().optional() }) };
const byUri = { params: z.object({ uri: z.string() }) };

export function serveSkills(server: Server): void {
  server.registerCapabilities(CAPABILITY);

  server.setRequestHandler('skills/list', byCursor, ({ cursor }) => {
    if (!cursor) return { skills: SKILLS.map(entryOf), ...CACHE };
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'Invalid cursor. List again without one.');
  });

  server.setRequestHandler('skills/get', byUri, ({ uri }) => {
    const skill = SKILLS.find((candidate) => candidate.uri === uri);
    if (skill) return { skill: entryOf(skill), ...CACHE };
    const message = `${excerpt(uri)} is not the SKILL.md of a skill. skills/list names them.`;
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
  });
}

function entryOf({ uri, frontmatter, files }: (typeof SKILLS)[number]) {
  const resources = files.map(({ uri, text }) => ({
    uri,
    digest: `sha256:${sha256().update(text).digest('hex')}`,
    size: Buffer.byteLength(text),
  }));
  return { uri, frontmatter, resources };
}
