// ORACLE_FOLDER=DIR npm run test:oracle -- folder: the Office oracle on other people's files. It prints what differs.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { documents } from '../documents.ts';
import { AS_CSV, AS_TEXT, cellValues, listItems, saveAs, wordsLacking } from './office.ts';

const folder = process.env.ORACLE_FOLDER;

test.runIf(folder)(
  'nearly every file has all its words, list numbers and values',
  { timeout: 3_600_000 },
  async () => {
    const scratch = mkdtempSync(join(tmpdir(), 'plumbline-oracle-'));
    onTestFinished(() => rmSync(scratch, { recursive: true }));
    const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
    const texts = new Map();
    const report = (line) => process.stdout.write(`${line}\n`);
    for (const path of paths.filter((path) => /\.(docx|xls[xm]|pptx|od[tsp])$/.test(path))) {
      const { text, message } = await documents.convertDocument(readFileSync(path)).catch((error) => error);
      if (message) report(`${path} ${message}`);
      else texts.set(path, text);
    }

    const shares = [];
    async function check(what, ending, differences) {
      const chosen = [...texts].filter(([path]) => ending.test(path));
      let whole = 0;
      for (const [path, text] of chosen) {
        const found = await differences(path, text);
        if (found.length === 0) whole++;
        else report(`${path}, ${found.length} ${what}: ${JSON.stringify(found.slice(0, 6)).slice(0, 200)}`);
      }
      report(`${what} agree in ${whole} of ${chosen.length} files`);
      if (chosen.length > 0) shares.push(whole / chosen.length);
    }
    await check('words of Word files', /docx$/, wordsLacking);
    await check('words of other files', /(?<!docx)$/, wordsLacking);
    for (const [what, ending, format, compare] of process.env.ORACLE_QUICK
      ? []
      : [
          ['list numbers', /(docx|odt)$/, AS_TEXT, listItems],
          ['cell values', /(xls.|ods)$/, AS_CSV, cellValues],
        ]) {
      const withItems = [...texts]
        .filter(([path, text]) => ending.test(path) && /^[ #]*\S{1,9}[.)] |^\|/m.test(text))
        .map(([path]) => path);
      // LibreOffice stops after about 250 files of one command.
      const saved = Array.from({ length: Math.ceil(withItems.length / 100) }, (_, at) =>
        saveAs(format, withItems.slice(at * 100, at * 100 + 100), scratch),
      );
      let count = 0;
      await check(what, ending, (path, text) => {
        const items = saved.flatMap((copies) => compare(copies, path, text));
        count += items.length;
        return items.filter(({ isSame }) => !isSame).map(({ item }) => item);
      });
      report(`${count} ${what} were compared`);
    }
    expect(Math.min(...shares)).toBeGreaterThan(0.9);
  },
);
