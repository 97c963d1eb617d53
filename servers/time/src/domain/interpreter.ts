import { type Instant, readingsOf, requireInRange, type WallTime, wallTimeAt } from './clock.ts';
import { queryError } from './errors.ts';
import { formatInstant, type NamedZone } from './moment.ts';
import { requireDate } from './parse-date.ts';
import { parseTime } from './parse-time.ts';
import { findZone } from './zones/find.ts';
import type { FoundZone } from './zones/named-zone.ts';

export interface Surroundings {
  now(): Instant;
  localZone(): Promise<FoundZone>;
}

/** An instant, with what the clocks read if it was given that way: on the night they change, neither implies the other. */
export interface Time {
  instant: Instant;
  wall: WallTime;
  /** The other instant that a skipped or repeated wall time could mean. */
  alternative?: Instant;
}

/** Reads the zones and times of one call, and keeps a notice of everything that it had to decide. */
export class Interpreter {
  readonly now: Instant;
  readonly #localZone: Surroundings['localZone'];
  readonly #notices = new Set<string>();

  constructor({ now, localZone }: Surroundings) {
    this.now = now();
    this.#localZone = localZone;
  }

  get notices(): string[] | undefined {
    return this.#notices.size > 0 ? [...this.#notices] : undefined;
  }

  note(notice: string): void {
    this.#notices.add(notice);
  }

  async zone(name: string | undefined): Promise<NamedZone> {
    const isLocal = !name || /^\s*(local)?\s*$/i.test(name);
    const zone = await (isLocal ? this.#localZone() : findZone(name, this.now));
    for (const notice of zone.notices) this.note(notice);
    return zone;
  }

  date(text: string, zone: NamedZone): WallTime {
    return requireDate(text, wallTimeAt(zone.rules, this.now));
  }

  /** With no text, it is now. With no date in the text or beside it, it is today in `zone`. */
  time(text: string | undefined, zone: NamedZone, dateText?: string): Time {
    const today = wallTimeAt(zone.rules, this.now);
    const parsed = !text || /^\s*now\s*$/i.test(text) ? { instant: this.now } : parseTime(text, today);
    const given = dateText ? this.date(dateText, zone) : undefined;
    const own = 'instant' in parsed ? this.#at(parsed.instant, zone).wall : parsed.date;
    if (given && own && !given.hasSame(own, 'day')) {
      throw queryError(
        `date is ${given.toISODate()}, but time is on ${own.toISODate()}. Give the date in only one of them.`,
      );
    }
    if ('instant' in parsed) return this.#at(parsed.instant, zone);
    const wall = (own ?? given ?? today).startOf('day').plus(parsed.sinceMidnight);
    return parsed.offset === undefined
      ? this.resolve(wall, zone)
      : this.#at(wall.toMillis() - parsed.offset, zone);
  }

  /** The instant at which clocks in `zone` read `wall`. If there is not exactly one, a notice gives both. */
  resolve(wall: WallTime, zone: NamedZone): Time {
    const { kind, usual, other } = readingsOf(wall, zone.rules);
    if (kind === 'unique') return { instant: usual, wall };
    const subject = `${wall.toFormat("HH:mm 'on' yyyy-MM-dd")} in ${zone.name}`;
    const [used, unused] = [usual, other].map((instant) => formatInstant(instant, zone.rules));
    this.note(
      kind === 'repeated'
        ? `${subject} is ambiguous: it happens twice as clocks go back, at ${used} and at ${unused}. The first is used; add the offset to choose.`
        : `${subject} does not exist: it is skipped as clocks go forward. It is taken as ${used}; by the new offset it would be ${unused}.`,
    );
    return { instant: usual, wall, alternative: other };
  }

  #at(instant: Instant, zone: NamedZone): Time {
    return { instant: requireInRange(instant), wall: wallTimeAt(zone.rules, instant) };
  }
}
