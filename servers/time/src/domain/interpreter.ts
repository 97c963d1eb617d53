import { excerpt, listSome } from '@plumbline-mcp/kit';
import { type Instant, instantsOf, requireInRange, type WallTime, wallTimeAt } from './clock.ts';
import { queryError } from './errors.ts';
import { formatInstant, type NamedZone, placeMeant } from './moment.ts';
import { parseDate } from './parse-date.ts';
import { type ParsedTime, parseTime } from './parse-time.ts';
import { findWrittenZone, splitOffZone } from './written-zone.ts';
import { findZone } from './zones/find.ts';
import type { FoundZone } from './zones/named-zone.ts';

export interface Environment {
  now(): Instant;
  localZone(): Promise<FoundZone>;
}

/** An instant and its wall time. Both are kept because, when clocks change, neither implies the other. */
export interface Time {
  instant: Instant;
  wall: WallTime;
  zone: NamedZone;
  /** The zone was part of the text. */
  isZoneWritten?: boolean;
  /** The other instant that a skipped or repeated wall time could mean, or one in PST during summer. */
  alternative?: Instant;
}

const MAX_NOTICES = 60;

interface TimeOptions {
  /** The date, if it is given apart from the time. */
  date?: string | undefined;
  /** For "3pm Tokyo", return the time in Tokyo instead of converting it to the zone that was passed. */
  preferWrittenZone?: boolean;
}

/** ISO 8601 dates, Unix times and plain clock times, which need no notice of how they were read. */
const SELF_EVIDENT =
  /^(?!.*(?<![\d:+-])24:00|\d\d?[-.]\d\d?[-.]|\d{4}-\d{3}\b)([\d\s:.,+@tz-]*([ap]\.?m\.?)?|now)$/i;

/** Parses the zones and times of one call, and collects a notice for each choice that it makes. */
export class Interpreter {
  readonly now: Instant;
  readonly #localZone: Environment['localZone'];
  readonly #notices = new Set<string>();

  constructor({ now, localZone }: Environment) {
    this.now = now();
    this.#localZone = localZone;
  }

  get notices(): string[] | undefined {
    const notices = [...this.#notices];
    const more = notices.splice(MAX_NOTICES).length;
    if (more > 0) notices.push(`${more} more notices are left out.`);
    return notices.length > 0 ? notices : undefined;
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

  async dates(texts: string[], zone: NamedZone): Promise<WallTime[]> {
    const dates: WallTime[] = [];
    const readings: string[] = [];
    for (const text of texts) {
      const { date, caveat } = (await parseDate(text, wallTimeAt(zone.rules, this.now))) ?? {};
      if (!date)
        throw queryError(`Invalid date: "${excerpt(text)}". Write it as YYYY-MM-DD, or as 4 March 2027.`);
      dates.push(date);
      if (!SELF_EVIDENT.test(text.trim()))
        readings.push(`"${text}" is read as ${date.toFormat('cccc yyyy-MM-dd')}. ${caveat ?? ''}`.trim());
    }
    if (readings.length > 0) this.note(listSome(readings, readings.length, ' '));
    return dates;
  }

  /** With no text, it is now. With no date in the text or beside it, it is today in `zone`. */
  async time(text: string | undefined, zone: NamedZone, options: TimeOptions = {}): Promise<Time> {
    const { parsed, writtenZone = zone } = await this.#parse(text || 'now', zone);
    const [date] = await this.dates(options.date ? [options.date] : [], writtenZone);
    const time = this.#combine(parsed, date, writtenZone);
    if (text && !SELF_EVIDENT.test(text.trim())) {
      const reading = `${time.wall.toFormat('cccc')} ${formatInstant(time.instant, writtenZone.rules)}`;
      this.note(`"${text}" is read as ${reading} (${writtenZone.name}). ${parsed.caveat ?? ''}`.trim());
    }
    if (writtenZone === zone) return time;
    if (options.preferWrittenZone) return { ...time, isZoneWritten: true };
    return { ...time, ...this.#at(time.instant, zone) };
  }

  async #parse(text: string, zone: NamedZone): Promise<{ parsed: ParsedTime; writtenZone?: NamedZone }> {
    const parseIn = async (time: string, { rules }: NamedZone) =>
      /^\s*now\s*$/i.test(time) ? { instant: this.now } : parseTime(time, wallTimeAt(rules, this.now));
    const whole = await parseIn(text, zone);
    if (whole) return { parsed: whole };
    for (const { time, zoneName } of splitOffZone(text)) {
      const writtenZone = (await parseIn(time, zone)) && (await findWrittenZone(zoneName, zone, this.now));
      // Parsed again, since "tomorrow" depends on the zone.
      const parsed = writtenZone && (await parseIn(time, writtenZone));
      if (!writtenZone || !parsed) continue;
      for (const notice of writtenZone.notices) this.note(notice);
      return { parsed, writtenZone };
    }
    throw queryError(
      `Invalid time format. Expected HH:MM [24-hour format], an ISO date-time such as 2027-03-14T09:30, words such as "next Tuesday 3pm ET", or Unix seconds; got "${excerpt(text)}".`,
    );
  }

  #combine(parsed: ParsedTime, date: WallTime | undefined, zone: NamedZone): Time {
    const instant = parsed.fromNow === undefined ? parsed.instant : this.now + parsed.fromNow;
    const exact = instant === undefined ? undefined : this.#at(instant, zone);
    const own = exact?.wall ?? parsed.date;
    if (date && own && !date.hasSame(own, 'day')) {
      throw queryError(
        `date is ${date.toISODate()}, but time is on ${own.toISODate()}. Give the date in only one of them.`,
      );
    }
    if (exact) return exact;
    const wall = (own ?? date ?? wallTimeAt(zone.rules, this.now))
      .startOf('day')
      .plus(parsed.sinceMidnight ?? 0);
    return parsed.offset === undefined
      ? this.resolve(wall, zone)
      : this.#at(wall.toMillis() - parsed.offset, zone);
  }

  /** The instant at which clocks in `zone` read `wall`. If there is not exactly one, a notice gives both. */
  resolve(wall: WallTime, zone: NamedZone): Time {
    const { kind, preferred, other } = instantsOf(wall, zone.rules);
    const place = placeMeant(zone, preferred);
    if (place) {
      const alternative = instantsOf(wall, place.rules).preferred;
      this.note(
        `Clocks in ${place.name} are not at ${zone.name} on ${wall.toISODate()}. Someone there would mean ${formatInstant(alternative, place.rules)}.`,
      );
      return { instant: preferred, wall, zone, alternative };
    }
    if (kind === 'unique') return { instant: preferred, wall, zone };
    const subject = `${wall.toFormat("HH:mm 'on' yyyy-MM-dd")} in ${zone.name}`;
    const [used, unused] = [preferred, other].map((instant) => formatInstant(instant, zone.rules));
    this.note(
      kind === 'repeated'
        ? `${subject} is ambiguous: it happens twice as clocks go back, at ${used} and at ${unused}. The first is used; add the offset to choose.`
        : `${subject} does not exist: it is skipped as clocks go forward. It is taken as ${used}; by the new offset it would be ${unused}.`,
    );
    return { instant: preferred, wall, zone, alternative: other };
  }

  /** Like `placeMeant`, with a notice of what the clocks there read. */
  notePlace(zone: NamedZone, instant: Instant): NamedZone | undefined {
    const place = placeMeant(zone, instant);
    if (place)
      this.note(
        `Clocks in ${place.name} are not at ${zone.name} then. They read ${formatInstant(instant, place.rules)}.`,
      );
    return place;
  }

  #at(instant: Instant, zone: NamedZone): Time {
    return { instant: requireInRange(instant), wall: wallTimeAt(zone.rules, instant), zone };
  }
}
