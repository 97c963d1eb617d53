// When no time suits everyone: try each half hour, measure how far it reaches outside each person's working hours,
// and keep the cheapest. Costs are squared, so two people an hour late beat one person two hours late.
import { DAY, HOUR, MINUTE } from './clock.ts';
import { overlaps, type Participant, type Span, workingSpans } from './meetings.ts';

const STEP = 30 * MINUTE;
/** Further than this from any working hours is a day off. */
const MAX_OUTSIDE = 12 * HOUR;
/** 05:00 is harder than 21:00, though both are four hours outside a nine-to-five. */
const EARLY_WEIGHT = 1.5;

/** Milliseconds by which a meeting starts before someone's working hours, and ends after them. */
interface Burden {
  early: number;
  late: number;
}

export interface Compromise extends Span {
  /** One for each participant. */
  burdens: Burden[];
}

const costOf = ({ early, late }: Burden): number => (early * EARLY_WEIGHT + late) ** 2;
const totalCost = ({ burdens }: Compromise): number =>
  burdens.reduce((sum, burden) => sum + costOf(burden), 0);

/** The least bad times, best first. Each shares the burden differently, and none touches a busy time or a day off. */
export function findCompromises(
  people: Participant[],
  range: Span,
  length: number,
  count: number,
): Compromise[] {
  const hours = people.map((person) =>
    workingSpans(person, { start: range.start - DAY, end: range.end + DAY }),
  );
  const busy = people.flatMap((person) => person.busy);
  const found = new Map<string, Compromise>();
  for (let day = Math.ceil(range.start / STEP) * STEP; day < range.end; day += DAY) {
    const isNear = (span: Span) => overlaps(span, { start: day - DAY, end: day + 3 * DAY });
    const [nearHours, nearBusy] = [hours.map((spans) => spans.filter(isNear)), busy.filter(isNear)];
    for (let start = day; start < day + DAY && start + length <= range.end; start += STEP) {
      const meeting = { start, end: start + length };
      if (nearBusy.some((span) => overlaps(span, meeting))) continue;
      const burdens = nearHours.flatMap((spans) => leastBurden(meeting, spans) ?? []);
      const key = burdens.map(({ early, late }) => late - early).join();
      if (burdens.length === people.length && !found.has(key)) found.set(key, { ...meeting, burdens });
    }
  }
  return [...found.values()].sort((a, b) => totalCost(a) - totalCost(b)).slice(0, count);
}

function leastBurden(meeting: Span, hours: Span[]): Burden | undefined {
  return hours
    .map(({ start, end }) => ({
      early: Math.max(0, start - meeting.start),
      late: Math.max(0, meeting.end - end),
    }))
    .filter(({ early, late }) => Math.max(early, late) <= MAX_OUTSIDE)
    .sort((a, b) => costOf(a) - costOf(b))[0];
}
