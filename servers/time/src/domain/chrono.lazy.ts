import { de, en, es, fi, fr, id, it, ja, nl, pt, ru, sv, uk, vi, zh } from 'chrono-node';

export const ENGLISH = en.casual;

export const OTHER_LANGUAGES = [de, es, fi, fr, id, it, ja, nl, pt, ru, sv, uk, vi, zh, zh.hant].map(
  ({ casual }) => casual,
);
