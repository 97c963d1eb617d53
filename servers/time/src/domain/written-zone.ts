import { DAY, type Instant } from './clock.ts';
import type { NamedZone } from './moment.ts';
import { findZoneIfAny } from './zones/find.ts';
import { type FoundZone, fixedZone } from './zones/named-zone.ts';

const MAX_ZONE_WORDS = 5;
const ENDS_A_CLOCK = /(:\d\d|\d[ap]m|^[ap]\.?m\.?|noon|midnight),?$/i;
/** Other words of two letters, such as "at" and "pm", would be taken for country codes. */
const ZONE_LIKE = /^(.{3,}|[ecmp]t|uk|la|ny|sf)$/i;

/** The ways to split a text into a time and a zone, written at the end ("3pm in Tokyo") or after the clock ("3pm ET Friday"). */
export function* splitOffZone(text: string): Generator<{ time: string; zoneName: string }> {
  const words = text.trim().split(/\s+|(?=\[)/);
  const afterClock = words.findLastIndex((word) => ENDS_A_CLOCK.test(word)) + 1;
  for (let length = MAX_ZONE_WORDS; length > 0; length--) {
    for (const index of new Set([words.length - length, afterClock])) {
      if (index < 1 || index + length > words.length) continue;
      const zoneName = words
        .slice(index, index + length)
        .join(' ')
        .replaceAll(/^in |[()[\]]|,$/gi, '');
      const time = words.toSpliced(index, length).join(' ').replace(/,$/, '');
      if (ZONE_LIKE.test(zoneName)) yield { time, zoneName };
    }
  }
}

/** An ambiguous abbreviation such as CST means what it does in `context`, if that zone uses it. */
export async function findWrittenZone(
  name: string,
  context: NamedZone,
  now: Instant,
): Promise<FoundZone | undefined> {
  try {
    return await findZoneIfAny(name, now);
  } catch (ambiguous) {
    const instant = [0, 120, 240]
      .map((days) => now + days * DAY)
      .find((instant) => context.rules.offsetName(instant, { format: 'short' }) === name.toUpperCase());
    if (instant === undefined) throw ambiguous;
    return { ...fixedZone(context.rules.offset(instant)), place: context };
  }
}
