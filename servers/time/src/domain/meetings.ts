import { setImmediate as nextTurn } from 'node:timers/promises';
import { DAY, type Instant, instantsOf, wallTimeAt } from './clock.ts';
import type { NamedZone } from './moment.ts';
import type { WorkingDays } from './working-days.ts';

export interface Participant {
  name: string;
  zone: NamedZone;
  /** Milliseconds since midnight. Hours that end before they start run into the next day. */
  start: number;
  end: number;
  days: WorkingDays;
  busy: Span[];
}

export interface Span {
  start: Instant;
  end: Instant;
}

/** The parts of `range` in which everyone is at work and not busy for at least `length`. */
export async function commonSpans(participants: Participant[], range: Span, length: number): Promise<Span[]> {
  let common = [range];
  for (const participant of participants) {
    common = intersect(
      intersect(common, workingSpans(participant, range)),
      gapsBetween(participant.busy, range),
    );
    // Holidays are slow to work out, so let other calls run in between.
    await nextTurn();
  }
  return common.filter(({ start, end }) => end - start >= length);
}

/** Each day is worked out from that day's own offset, so zones that change clocks on different days come out right. */
export function workingSpans({ zone: { rules }, start, end, days }: Participant, range: Span): Span[] {
  const spans: Span[] = [];
  const last = wallTimeAt(rules, range.end);
  for (
    let date = wallTimeAt(rules, range.start - DAY).startOf('day');
    date <= last;
    date = date.plus({ days: 1 })
  ) {
    if (!days.includes(date)) continue;
    const span = {
      start: instantsOf(date.plus(start), rules).preferred,
      end: instantsOf(date.plus(end > start ? end : end + DAY), rules).preferred,
    };
    const previous = spans.at(-1);
    if (previous && previous.end >= span.start) previous.end = span.end;
    else spans.push(span);
  }
  return spans;
}

function gapsBetween(busy: Span[], range: Span): Span[] {
  const gaps: Span[] = [];
  let free = range.start;
  for (const { start, end } of busy.toSorted((a, b) => a.start - b.start)) {
    if (start > free) gaps.push({ start: free, end: start });
    free = Math.max(free, end);
  }
  return free < range.end ? [...gaps, { start: free, end: range.end }] : gaps;
}

export const overlaps = (one: Span, other: Span): boolean => one.start < other.end && other.start < one.end;

function intersect(some: Span[], others: Span[]): Span[] {
  return some
    .flatMap((one) =>
      others
        .filter((other) => overlaps(one, other))
        .map((other) => ({ start: Math.max(one.start, other.start), end: Math.min(one.end, other.end) })),
    )
    .filter(({ start, end }) => start < end);
}
