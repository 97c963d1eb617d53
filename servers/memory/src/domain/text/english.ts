// The stored word index depends on these two tables: a change to either needs a migration that rebuilds it.

/** "May" and "Will" are missing on purpose: they are a month and a name. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about after again all also am an and any are as at be because been before being between both but by can
  could did do does doing during each for from had has have having he her here hers herself him himself his how
  i if in into is it its itself just me might more most must my myself no nor not of off on once only onto or
  other our ours out over own same shall she should so some such than that the their theirs them themselves then
  there these they this those through to too under until up upon us very was we were what when where which while
  who whom whose why with would you your yours yourself`.split(/\s+/),
);

/** Forms that a stemmer cannot connect. Each group starts with the form that stands for the rest. */
const IRREGULAR = `become became, begin began begun, break broke broken, bring brought, build built, buy bought,
  catch caught, choose chose chosen, come came, draw drew drawn, drink drank drunk, drive drove driven,
  eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, fly flew flown,
  forget forgot forgotten, get got gotten, give gave given, go went gone goes, grow grew grown, hang hung,
  hear heard, hide hid hidden, hold held, keep kept, know knew known, lead led, learn learnt, leave left,
  lend lent, lose lost, make made, mean meant, meet met, pay paid, ride rode ridden, run ran, say said,
  see saw seen, seek sought, sell sold, send sent, shoot shot, show shown, sing sang sung, sit sat, sleep slept,
  speak spoke spoken, spend spent, stand stood, steal stole stolen, swim swam swum, take took taken,
  teach taught, tell told, think thought, throw threw thrown, understand understood, wake woke woken,
  wear wore worn, win won, write wrote written, child children, foot feet, knife knives, man men, mouse mice,
  person people, tooth teeth, wife wives, woman women, favorite favourite favourites fave fav, color colour colours,
  neighbor neighbour neighbours, theater theatre, center centre, january jan, february feb, april apr, august aug,
  september sep sept, october oct, november nov, december dec, 2 two, 3 three, 4 four, 5 five, 6 six, 7 seven,
  8 eight, 9 nine, 10 ten`;

export const parseGroups = (text: string): string[][] =>
  text.split(',').map((group) => group.trim().split(/\s+/));

export const BASE_FORMS: ReadonlyMap<string, string> = new Map(
  parseGroups(IRREGULAR).flatMap(([base = '', ...forms]) => forms.map((form) => [form, base] as const)),
);

export const MONTHS =
  'january february march april may june july august september october november december'.split(' ');
