import { parseGroups } from '../../domain/text/english.ts';

/** Everyday words that people use for one another. A match through one counts for less than the word itself. */
export const RELATED_WORDS = parseGroups(
  `mother mom mum mama, father dad papa, parent mother father mom dad, child kid son daughter baby,
  grandmother grandma granny, grandfather grandpa, sibling brother sister, spouse husband wife partner,
  marry married wedding husband wife, relationship girlfriend boyfriend partner dating,
  family parent kid sibling, friend buddy pal, colleague coworker teammate, boss manager supervisor,
  pet dog cat puppy kitten, dog puppy pup, cat kitten kitty, job work career profession occupation,
  work employer employed hired, company business firm startup, shop store, buy purchase bought got,
  live home reside moved, house home apartment flat, city town, car vehicle, bike bicycle cycling,
  trip travel vacation holiday journey visit, movie film cinema, show series tv, book novel read,
  photo picture pic photograph, song music tune, concert gig band, art painting drawing artwork,
  food meal dish recipe cook, eat diet food, exercise workout gym fitness, hike trek trail, run jog,
  school college university, study degree education major, class course lesson workshop,
  teach tutor instructor, doctor physician, sick ill illness disease, injury hurt injured, die death passed,
  like love enjoy favorite, prefer favorite, hate dislike, hobby pastime passion, start begin launch,
  finish complete, stop quit, attend join participate, plan intend, goal aim dream, help support assist,
  recommend suggest advice tip, problem issue trouble difficulty challenge, gift present,
  prize award trophy win, competition contest tournament, party celebration, birthday born,
  afraid scared fear, happy glad joy, stress anxious worry, relax unwind calm, inspire motivate,
  fix repair, make create build, speak language fluent, cost price, salary pay wage, phone mobile,
  computer laptop pc, meeting appointment`,
);

/** Words that frame a question more than they say what it is about. */
export const FRAMING_WORDS =
  'kind type sort thing way mention say tell describe likely consider will many much long often ever get happen regarding according now current currently';
