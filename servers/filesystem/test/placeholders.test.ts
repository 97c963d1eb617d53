import { expect, test } from 'vitest';
import { findPlaceholder } from '../src/domain/change/placeholders.ts';
import { numbered, start } from './setup.ts';

const OLD = numbered(200);

const SYNTAXES = [
  '// %',
  '# %',
  '/* % */',
  '<!-- % -->',
  '-- %',
  '; %',
  '% %',
  "' %",
  'REM %',
  '{/* % */}',
  '(* % *)',
  '{# % #}',
  '[%]',
  '(%)',
  '"""%"""',
  '*%*',
  '> [%]',
  'f() { // %',
];

const WORDINGS =
  `... rest of the code unchanged ...|...|… existing code …|rest of the file|Rest of your code goes here|existing code here
  |remaining methods stay the same|other functions unchanged|same as before|unchanged|Keep the rest as is|previous content omitted for brevity
  |... 180 more lines ...|No changes below this line|the remainder of the component remains exactly the same|truncated|All other routes are unchanged
  |insert the original implementation here|lines 2-199 unchanged|snip|and so on|Rest bleibt unverändert|resto del código sin cambios|其余代码保持不变|imports...`
    .split('|')
    .map((wording) => wording.trim());

test('a line that stands for the rest is found in any syntax and wording, wherever it is', () => {
  const lines = SYNTAXES.flatMap((syntax) =>
    WORDINGS.map((wording) => syntax.replace(/%(?= ?[^%]*$)/, wording)),
  );
  const missed = [...lines, '...', 'The rest of the document is unchanged.'].filter((line) =>
    [
      `line 1\n${line}\n`,
      `${line}\nline 200\n`,
      `new\n${line}\n`,
      `${numbered(150)}${line}\nline 200\n`,
    ].some((text) => findPlaceholder(OLD, text) === undefined),
  );
  expect(missed).toEqual([]);
});

test.each([
  'const all = [...rest];',
  'print("Loading...")',
  '// Keeps the other entries in order.',
  'f(a, ...more)',
  'for i in 0...9',
])('%s is ordinary text', (line) => expect(findPlaceholder(OLD, `line 1\n${line}\n`)).toBeUndefined());

test('such a line is no fault where the file had it already, or nothing has gone', () => {
  expect(findPlaceholder(`// ... rest unchanged ...\n${OLD}`, '// ... rest unchanged ...\n')).toBeUndefined();
  expect(findPlaceholder(OLD, `${OLD}// ... rest unchanged ...\n`)).toBeUndefined();
});

test('write_file and edit_file refuse it, unless it is meant', async () => {
  const { ok, refused, read } = await start({ f: OLD });
  const content = 'line 1\n// ... rest of the code unchanged ...\n';
  expect(await refused('write_file', { path: 'f', content })).toContain('allowPlaceholder');
  const edits = [{ oldText: numbered(9), newText: content }];
  expect(await refused('edit_file', { path: 'f', edits })).toContain('allowPlaceholder');
  expect(read('f')).toBe(OLD);
  await ok('write_file', { path: 'f', content, allowPlaceholder: true });
  expect(read('f')).toBe(content);
});
