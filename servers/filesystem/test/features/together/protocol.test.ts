import { EVERY_MODE } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { numbered, start } from '../../setup.ts';

describe.each(EVERY_MODE)('$era, $transport', (mode) => {
  test('summarize_file sends the file to the model in chunks, and returns only the summary', async () => {
    const prompts = [];
    const sample = ({ messages }) => `summary ${prompts.push(messages[0].content.text)}`;
    const { ok } = await start({ f: numbered(10_000) }, { ...mode, sample });
    expect(await ok('summarize_file', { path: 'f' })).toBe('summary 4');
    const chunks = prompts.slice(0, 3).map((prompt) => prompt.slice(prompt.indexOf('\n\n') + 2));
    expect(
      chunks.sort((a, b) => Number.parseInt(a.slice(5), 10) - Number.parseInt(b.slice(5), 10)).join(''),
    ).toBe(numbered(10_000));
  });
});

test('summarize_file without sampling points to the other tools', async () => {
  expect(await (await start({ f: 'x' })).refused('summarize_file', { path: 'f' })).toContain(
    'Use grep_files',
  );
});
