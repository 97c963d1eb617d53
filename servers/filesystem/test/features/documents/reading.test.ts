import { expect, test } from 'vitest';
import { start } from '../../setup.ts';

const PDF = `%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 300 100] /Contents 4 0 R
/Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>>>>> endobj
4 0 obj <</Length 48>> stream
BT /F 12 Tf 20 50 Td (The deposit is 900.) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
`;

test('a document is known by its bytes, read as Markdown, and not edited', async () => {
  const fs = await start({ lease: PDF, cut: '%PDF-1.4\n' });
  expect(await fs.ok('read_text_file', { path: 'lease' })).toMatch(/The deposit is 900\..*Converted/s);
  expect(await fs.refused('read_text_file', { path: 'cut' })).toContain('is damaged');
  await fs.refused('edit_file', { path: 'lease', edits: [{ oldText: '900', newText: '9' }] });
  expect(fs.read('lease')).toBe(PDF);
});
