import { DAY, type Instant, readingsOf, wallTimeAt } from './clock.ts';
import type { NamedZone } from './moment.ts';
import type { WorkingDays } from './working-days.ts';

export interface Participant {
  name: string;
  zone: NamedZone;
  /** Milliseconds since midnight. Hours that end before they start run into the next day. */
  start: number;
  end: number;
  days: WorkingDays;
}

export interface Span {
  start: Instant;
  end: Instant;
}

/** The parts of `range` in which everyone is at work for at least `length`. */
export function commonSpans(participants: Participant[], range: Span, length: number): Span[] {
  return participants
    .reduce((common, participant) => intersect(common, workingSpans(participant, range)), [range])
    .filter(({ start, end }) => end - start >= length);
}

/** Each day is worked out from that day's own offset, so zones that change clocks on different days come out right. */
function workingSpans({ zone: { rules }, start, end, days }: Participant, range: Span): Span[] {
  const spans: Span[] = [];
  const last = wallTimeAt(rules, range.end);
  for (
    let date = wallTimeAt(rules, range.start - DAY).startOf('day');
    date <= last;
    date = date.plus({ days: 1 })
  ) {
    if (!days.includes(date)) continue;
    const span = {
      start: readingsOf(date.plus(start), rules).usual,
      end: readingsOf(date.plus(end > start ? end : end + DAY), rules).usual,
    };
    const previous = spans.at(-1);
    if (previous && previous.end >= span.start) previous.end = span.end;
    else spans.push(span);
  }
  return spans;
}

function intersect(some: Span[], others: Span[]): Span[] {
  return some.flatMap((one) =>
    others
      .map((other) => ({ start: Math.max(one.start, other.start), end: Math.min(one.end, other.end) }))
      .filter(({ start, end }) => start < end),
  );
}
