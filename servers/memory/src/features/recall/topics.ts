// Things of which a person has one at a time, so that a newer fact about one may outdate an older. In English, and
// for home and work in German, Spanish and French too.
import { wordsOf } from '../../domain/text/words.ts';

const anyOf = (words: string, flags = 'i'): RegExp =>
  new RegExp(`\\b(${words.trim().replaceAll(/\s*,\s*/g, '|')})\\b`, flags);

/** For folded text, since a pattern that ignores case is slower to compile. */
export const TOPICS = Object.entries({
  home: `liv(es?|ed|ing) (in|at|on|near|with|alone), resid(es?|ing|ence), based in, relocat\\w+, emigrat\\w+, settled, downsized,
    (to|into) an? ([\\w-]+ )?(house|flat|apartment|condo|cottage|bungalow),
    mov(ed|es|ing) (back |out |in )?(to|into|house|home|abroad|with), (rents?|bought|owns|has|shares) an? ([\\w-]+ )?(house|flat|apartment|condo|studio|room),
    home is, (flat|house|apartment) (is )?in, calls \\w+ home, (new|own) (place|home|flat|house|apartment), (?<!e-?mail )address is, wohnt, \\w*gezogen, vive en, mud(o|ado), habite, demenage`,
  work: `work(s|ed|ing)? (at|as|for), job, employe[dr], hired, promot(ed|ion), resigned, retired, laid off, fired, redundant,
    freelanc\\w+, is an? ([\\w-]+ )?(\\w+(ist|ian|ant)|driver|engineer|developer|designer|nurse|teacher|doctor|lawyer|chef) (at|for|with),
    career, (new|a) (role|position|post), joined(?! an? [\\w ]*(club|gym|choir|class)), intern(ship)?, offer from, unemployed, (started|starts|began) at, handed in \\w+ notice,
    is an? ([\\w-]+ )?(translator|editor|lawyer|nurse|teacher|engineer|developer|designer|consultant), chef at, head of, own (business|company|firm|restaurant|shop),
    teach(es|ing), (engineer|developer|designer|analyst|manager|director|nurse|teacher|consultant) (at|for|with),
    arbeitet, stelle, trabaja, trabajo, travaille`,
  boss: 'boss, supervisor, reports to, manager is, new manager',
  pay: 'salary, earns?, a raise, pay rise, wages?',
  rent: 'rent (is|went|rose|up), in rent, the rent',
  car: 'drives? an?, car, vehicle, hatchback, suv, toyota, honda, ford, tesla, volvo, bmw, audi, vw, volkswagen, skoda, renault, fiat, kia, hyundai, subaru, nissan, mazda, peugeot',
  phone: 'iphone, pixel, android, galaxy, smartphone, (new|a) phone',
  number: '(phone|mobile|cell) number, number is',
  email: 'e-?mail (address|is), \\w+@\\w+',
  computer: 'laptop, macbook, thinkpad, desktop pc',
  diet: 'vegan, vegetarian, pescatarian, keto, diet, eat(s|ing) (meat|fish|everything), plant-based, (gluten|dairy)-free',
  partner: `single(?![ -]\\w), dating, seeing someone, engaged, married(?! couple), divorce\\w*, separated, broke up, split up, widowed, girlfriend, boyfriend, fiancee?`,
  study: 'stud(ies|ying), enrolled, graduated, dropped out',
  doctor: 'gp, doctor is, new doctor',
  bank: 'banks? with, bank, accounts',
  weight: 'weighs?, weight, kg, lbs',
  commute: 'commut\\w+, to (work|the office), from (home|the office), remote(ly)?',
}).map(([name, words]) => ({ name, pattern: anyOf(words, '') }));

/** Says that something is not as it was. */
export const CHANGE =
  anyOf(`now, nowadays, these days, lately, recently, as of, currently, no longer, any ?more, instead, again, new, different, since, from now on,
  switch\\w+, chang\\w+, swapp\\w+, replac\\w+, moved, relocated, upgraded, traded, became, turned, start\\w+, began, took up, joined,
  cut (out|back), came off, paid off, migrated, graduated, passed, gave birth, stopped, quit, gave up, given up, left, dropped, ended, finished, cancell?ed, sold, lost, died, passed away, broke, retired, divorced?,
  postponed, rescheduled, delayed, pushed, extended, raised?, lowered, increased, reduced, promoted, (up|down) to,
  jetzt, nicht mehr, seit, neue?[mnrs]?, ahora, ya no, nuev[oa], maintenant`);

/** A fact that opens like this is about somebody else. */
export const RELATIVE =
  /^(?:\S+ ){0,2}?(mother|mum|mom|father|dad|parents|brother|sister|son|daughter|wife|husband|partner|friend|cousin|aunt|uncle|grand\w+|neighbou?r|colleague)\b(?! is called)/i;

/** What a chat should never start without. */
export const VITAL_WORDS = wordsOf(
  'allergic allergy intolerant coeliac celiac diabetes diabetic asthma epilepsy medication pregnant wheelchair allergisch alergica alergico',
);

export const isVital = (text: string): boolean => wordsOf(text).some((word) => VITAL_WORDS.includes(word));

export const LASTING =
  anyOf(`born, birthday, speaks, pronouns, name is, called, named, prefers?, always, never, daily, every, takes, blind, deaf,
  wife, husband, daughter, son, children, afraid, cannot, can't`);

export const PASSING =
  anyOf(`yesterday, today, tonight, last (night|week|weekend|month), this (morning|week), on \\w+day, bought, ordered,
  purchased, watched, visited, went, had, asked, booked`);
