import { excerpt } from '@plumbline-mcp/kit';
import type { Instant } from '../clock.ts';
import { queryError } from '../errors.ts';
import { canonical, currentName, loadNames } from './catalogue.ts';
import type { Meaning } from './meanings.ts';
import { type FoundZone, fixedNotice, fixedZone, ianaZone, offsetsThroughYear } from './named-zone.ts';

/** Towns of one name count as one place if this share of their people keep the same time. */
const CLEAR_MAJORITY = 0.9;
const MAX_CANDIDATES = 12;

const peopleIn = (meanings: Meaning[]): number => meanings.reduce((sum, { people = 0 }) => sum + people, 0);

/** The one zone that `meanings` come down to, or an error that lists the candidates. */
export async function choose(name: string, meanings: Meaning[], now: Instant): Promise<FoundZone> {
  const { ZONES } = await loadNames();
  const groups = groupByClock(meanings, now).sort((a, b) => peopleIn(b) - peopleIn(a));
  const [best = [], ...others] = groups;
  const candidates = groups.map(([leader]) => currentName(ZONES, successorOf(leader?.zone ?? 'UTC')));
  if (others.length > 0 && !(peopleIn(best) > CLEAR_MAJORITY * peopleIn(meanings))) {
    const message = `Invalid timezone: "${excerpt(name)}" is ambiguous. Use one of the candidates: ${list(candidates)}.`;
    throw queryError(message, { notFound: true });
  }

  const seasonal = best.find(({ offsetMinutes }) => offsetMinutes !== undefined);
  if (seasonal?.offsetMinutes !== undefined) {
    const notice = fixedNotice(name, seasonal.offsetMinutes, seasonal.zone);
    return { ...fixedZone(seasonal.offsetMinutes), notices: [notice] };
  }
  const [chosen = 'UTC', ...smaller] = candidates;
  const zone = await ianaZone(chosen, now);
  if (smaller.length > 0)
    zone.notices.push(`${name} is read as ${chosen}. Smaller places of that name keep ${list(smaller)}.`);
  return zone;
}

const list = (names: string[]): string =>
  names.slice(0, MAX_CANDIDATES).join(', ') + (names.length > MAX_CANDIDATES ? ' and more' : '');

/** The town list still has zones that were merged into others, such as Asia/Chongqing. */
const successorOf = (zone: string): string =>
  zone.includes('/') && !Intl.supportedValuesOf('timeZone').includes(zone) ? canonical(zone) : zone;

/** Meanings whose clocks agree for the coming year are as good as one. The most populous leads each group. */
function groupByClock(meanings: Meaning[], now: Instant): Meaning[][] {
  const zones = new Set(meanings.map(({ zone }) => zone));
  const offsets = new Map([...zones].map((zone) => [zone, offsetsThroughYear(zone, now)]));
  const groups = new Map<string, Meaning[]>();
  for (const meaning of meanings.toSorted((a, b) => peopleIn([b]) - peopleIn([a]))) {
    const clock = String(offsets.get(meaning.zone)?.map((offset) => meaning.offsetMinutes ?? offset));
    groups.set(clock, [...(groups.get(clock) ?? []), meaning]);
  }
  return [...groups.values()];
}
