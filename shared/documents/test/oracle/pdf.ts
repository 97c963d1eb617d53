// Holds our text of a PDF against two other readers: Poppler's pdftotext for the pages, and PDF.js for the annotations.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { getDocumentProxy } from 'unpdf';
import { phraseSource } from '../../src/phrase.ts';

/** Notices that say that a page's text is not to be relied on. */
const EXCUSES = /^\[(This page is damaged|A font on this page)/m;

/** pdftotext swaps the letters of the Arabic ligature of lam and alef. */
const fold = (text) =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll(/[\p{Cf}\u0640]/gu, '')
    .replaceAll(/\u0644([\u0622\u0623\u0625\u0627])/g, '$1\u0644');
/** pdftotext repeats some letters that are drawn twice. */
const once = (text) => text.replaceAll(/(\p{L})\1+/gu, '$1');
const wordsOf = (text) => fold(text).match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
const withoutMarks = (text) => text.replaceAll(/~~|\^\{|\}|^#+ /gm, '').replaceAll('<br>', '\n');
const pagesOf = (text) => text.split(/^## Page \d+$/m).slice(1);

const popplerPages = (path) =>
  execFileSync('pdftotext', ['-q', '-cropbox', path, '-'], { encoding: 'utf8', maxBuffer: 2 ** 28 }).split(
    '\f',
  );

async function annotationPages(path) {
  const pdf = await getDocumentProxy(new Uint8Array(readFileSync(path)), { verbosity: 0 });
  const pages = [];
  for (let number = 1; number <= pdf.numPages; number++) {
    const shown = (await (await pdf.getPage(number)).getAnnotations()).filter(
      ({ hidden, subtype }) => !hidden && subtype !== 'Popup',
    );
    const texts = shown.flatMap(
      ({ subtype, contentsObj, titleObj, unsafeUrl, fieldType, fieldValue, password }) => {
        if (subtype === 'Link')
          return /^(https?|mailto):/.test(unsafeUrl) ? unsafeUrl.replace(/^\w+:/, '') : [];
        return subtype === 'Widget'
          ? fieldType === 'Tx' && !password
            ? fieldValue
            : []
          : [contentsObj?.str, titleObj?.str];
      },
    );
    pages.push(texts.join(' '));
  }
  await pdf.loadingTask.destroy();
  return pages;
}

/** The words that the others see on a page and that `text` lacks there. Readers may differ on where a word ends. */
export async function missingWords(path, text) {
  const [printed, annotations, ours] = [popplerPages(path), await annotationPages(path), pagesOf(text)];
  let count = 0;
  const missing = annotations.flatMap((annotated, index) => {
    const page = ours[index] ?? '';
    const words = wordsOf(`${printed[index]} ${annotated}`);
    count += words.length;
    if (EXCUSES.test(page)) return [];
    const letters = once(wordsOf(withoutMarks(page)).join(''));
    return words.filter((word) => !letters.includes(once(word))).map((word) => ({ page: index + 1, word }));
  });
  return { count, missing };
}

/**
 * Five words in a row from pdftotext's running text, also across line ends, that are not in `text` as whole words in that
 * order. White space, Markdown and a hyphen at a line's end are ignored, but the border of a table's cell is not.
 */
export function missingPhrases(path, text) {
  const ours = pagesOf(text).map((page) =>
    fold(withoutMarks(page))
      .replaceAll(/[-‐]\n/g, '')
      .replaceAll(/\s+/g, ' '),
  );
  const searched = fold(text).replaceAll('## page', '## Page');
  const phrases = popplerPages(path).flatMap((page, index) => {
    // Short lines are mostly a table's cells, which pdftotext gives column by column.
    const prose = fold(page).replaceAll(/^(\S+( \S+){0,4})?$/gm, '|');
    const stretches = prose.match(/(?<!\S)(?:\p{L}+[,.;:]?\s){4}\p{L}+(?=[,.;:]?\s)/gu) ?? [];
    return stretches.map((phrase) => ({ page: index + 1, phrase: phrase.replaceAll('\n', ' ') }));
  });
  const found = phrases.map(({ page, phrase }) => ({
    page,
    phrase,
    at: ours[page - 1]?.indexOf(phrase) ?? -1,
  }));
  const steps = found
    .filter(({ at }) => at >= 0)
    .flatMap((next, index, all) => {
      const last = all[index - 1];
      return last?.page === next.page ? ours[next.page - 1].includes(next.phrase, last.at) : [];
    });
  return {
    count: found.length,
    // As a search finds them.
    missing: phrases.filter(({ phrase }) => !new RegExp(phraseSource(phrase), 'u').test(searched)),
    outOfOrder: steps.filter((isOnward) => !isOnward).length,
  };
}
