// How well the filesystem server reads PDFs, and its memory for photos. Needs LibreOffice and Poppler.
//   PDF_FOLDER=a-folder   also reads the PDFs there. NAME-str.xml beside NAME.pdf is its tables, as ICDAR 2013 gives them
//   PDF_SERVER=main.cjs   measures another build
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PhotonImage } from '@cf-wasm/photon/node';
import { missingPhrases, missingWords } from '../../shared/documents/test/oracle/pdf.ts';
import { makeSamples } from '../../shared/documents/test/oracle/pdf-samples.ts';
import { ours, printTable, scratch, startServer } from './harness.ts';
import { competitionTables, f1, markdownTables, score } from './pdf-tables.ts';

const { PDF_FOLDER, PDF_SERVER = ours('filesystem') } = process.env;
const percent = (part, whole) => `${(100 - (100 * part) / whole).toFixed(2)}% of ${whole}`;

async function measure(name, folder, files) {
  const server = await startServer(PDF_SERVER, [folder, '--max-result-chars', '0']);
  const sums = { words: 0, lost: 0, phrases: 0, broken: 0, outOfOrder: 0 };
  const scores = [];
  for (const { path, tables } of files) {
    const text = await server.call('read_text_file', { path }).then(
      ({ content }) => content[0].text,
      () => '',
    );
    const [words, phrases] = [await missingWords(path, text), missingPhrases(path, text)];
    sums.words += words.count;
    sums.lost += words.missing.length;
    sums.phrases += phrases.count;
    sums.broken += phrases.missing.length;
    sums.outOfOrder += phrases.outOfOrder;
    if (tables.length > 0) scores.push(score(markdownTables(text), tables));
  }
  await server.stop();
  return {
    PDFs: `${files.length} ${name}`,
    Words: percent(sums.lost, sums.words),
    'Five-word phrases': percent(sums.broken, sums.phrases),
    'Out of order': sums.outOfOrder,
    'Tables, F1': scores.length > 0 ? f1(scores).toFixed(3) : undefined,
  };
}

const folder = scratch();
const samples = makeSamples(folder).map(({ path, tables }) => ({
  path,
  tables: tables.map((rows) => rows.map((row) => row.map((text) => ({ text })))),
}));
const rows = [await measure('from LibreOffice', folder, samples)];
if (PDF_FOLDER) {
  const paths = readdirSync(PDF_FOLDER, { recursive: true }).filter((name) => name.endsWith('.pdf'));
  const files = paths.map((name) => {
    const [path, truth] = [name, name.replace(/\.pdf$/, '-str.xml')].map((file) => join(PDF_FOLDER, file));
    return { path, tables: existsSync(truth) ? competitionTables(truth) : [] };
  });
  rows.push(await measure('in the folder', PDF_FOLDER, files));
}
printTable('PDFs, against pdftotext and the known tables', rows);

const pixels = new Uint8Array(8000 * 6000 * 4);
for (let at = 0; at < pixels.length; at++)
  pixels[at] = at % 4 === 3 ? 255 : ((at % 32000) >> 8) + (at % 29) + (at >> 21);
const photo = new PhotonImage(pixels, 8000, 6000).get_bytes_jpeg(85);
const names = Array.from({ length: 20 }, (_, index) => `${index}.jpg`);
for (const name of names) writeFileSync(join(folder, name), photo);
const server = await startServer(PDF_SERVER, [folder]);
const start = performance.now();
await Promise.all(names.map((path) => server.call('read_media_file', { path })));
const row = {
  'Each, MB': photo.length / 1e6,
  ms: performance.now() - start,
  'Peak, MB': server.peakMegabytes(),
};
printTable('Twenty 48-megapixel JPEGs at once', [row]);
await server.stop();
