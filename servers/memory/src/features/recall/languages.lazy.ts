import { stemmer as arabic } from '@orama/stemmers/arabic';
import { stemmer as danish } from '@orama/stemmers/danish';
import { stemmer as dutch } from '@orama/stemmers/dutch';
import { stemmer as finnish } from '@orama/stemmers/finnish';
import { stemmer as french } from '@orama/stemmers/french';
import { stemmer as german } from '@orama/stemmers/german';
import { stemmer as hungarian } from '@orama/stemmers/hungarian';
import { stemmer as italian } from '@orama/stemmers/italian';
import { stemmer as norwegian } from '@orama/stemmers/norwegian';
import { stemmer as portuguese } from '@orama/stemmers/portuguese';
import { stemmer as romanian } from '@orama/stemmers/romanian';
import { stemmer as russian } from '@orama/stemmers/russian';
import { stemmer as spanish } from '@orama/stemmers/spanish';
import { stemmer as swedish } from '@orama/stemmers/swedish';
import { stemmer as turkish } from '@orama/stemmers/turkish';
import { ara, dan, deu, fin, fra, hun, ita, nld, nob, por, ron, rus, spa, swe, tur, zho } from 'stopword';
import { fold } from '../../domain/text/words.ts';

export interface Language {
  stem(word: string): string;
  /** Folded. */
  stopWords: Set<string>;
  script: RegExp;
}

const language = (stem: Language['stem'], stopWords: string[], script = /\p{sc=Latin}/u): Language => ({
  stem,
  stopWords: new Set(stopWords.map(fold)),
  script,
});

/** The library's Spanish list lacks the commonest verbs and question words. */
const MORE_SPANISH = 'es son esta estan tiene tienen hay cuanto cuanta cuantos cuales quienes'.split(' ');

/** Where a question fits several equally, the first is taken. */
export const LANGUAGES = [
  language(german, deu),
  language(spanish, [...spa, ...MORE_SPANISH]),
  language(french, fra),
  language(italian, ita),
  language(portuguese, por),
  language(dutch, nld),
  language(swedish, swe),
  language(danish, dan),
  language(norwegian, nob),
  language(finnish, fin),
  language(hungarian, hun),
  language(romanian, ron),
  language(turkish, tur),
  language(russian, rus, /\p{sc=Cyrillic}/u),
  language(arabic, ara, /\p{sc=Arabic}/u),
];

export const CHINESE_STOP_WORDS = new Set(zho);
