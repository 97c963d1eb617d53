import { SkillsClient } from '@modelcontextprotocol/client/ext/skills';
import { expect, test } from 'vitest';
import { start } from '../../start.ts';

test("the SDK's skills client verifies every file of every skill", async () => {
  const skills = new SkillsClient((await start({ era: 'modern' })).client);
  const listed = (await skills.list()).skills;
  expect(listed.map(({ frontmatter }) => frontmatter.name)).toEqual(['add-numbers', 'forecast']);
  for (const skill of listed) {
    expect((await skills.get(skill.uri)).skill).toEqual(skill);
    for (const { uri } of skill.resources) expect((await skills.read(skill, uri)).verified).toBe(true);
  }
  await expect(skills.get('skill://none/SKILL.md')).rejects.toMatchObject({ code: -32602 });
});
