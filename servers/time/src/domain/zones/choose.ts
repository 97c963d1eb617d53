import { excerpt } from '@plumbline-mcp/kit';
import type { Instant } from '../clock.ts';
import { queryError } from '../errors.ts';
import { canonical, currentName, loadNames } from './catalogue.ts';
import { type FoundZone, fixedNotice, fixedZone, ianaZone, offsetsThroughYear } from './named-zone.ts';
import { type TzDatabase, tzDatabase } from './tz-database.ts';
import type { ZoneMatch } from './zone-match.ts';

/** Towns of one name count as one place if this share of their population has the same offsets. */
const CLEAR_MAJORITY = 0.9;
const MAX_CANDIDATES = 12;

const populationOf = (matches: ZoneMatch[]): number =>
  matches.reduce((sum, { population = 0 }) => sum + population, 0);

/** The one zone that `matches` agree on, or an error that lists the candidates. */
export async function choose(name: string, matches: ZoneMatch[], now: Instant): Promise<FoundZone> {
  const { ZONES } = await loadNames();
  const groups = groupByOffsets(matches, tzDatabase(), now).sort((a, b) => populationOf(b) - populationOf(a));
  const [best = [], ...others] = groups;
  const candidates = groups.map(([leader]) => currentName(ZONES, successorOf(leader?.zone ?? 'UTC')));
  if (others.length > 0 && !(populationOf(best) > CLEAR_MAJORITY * populationOf(matches))) {
    const message = `Invalid timezone: "${excerpt(name)}" is ambiguous. Use one of the candidates: ${list(candidates)}.`;
    throw queryError(message, { notFound: true });
  }

  const seasonal = best.find(({ offsetMinutes }) => offsetMinutes !== undefined);
  if (seasonal?.offsetMinutes !== undefined) {
    const notice = fixedNotice(name, seasonal.offsetMinutes, seasonal.zone);
    return { ...fixedZone(seasonal.offsetMinutes), place: ianaZone(seasonal.zone, now), notices: [notice] };
  }
  const [chosen = 'UTC', ...smaller] = candidates;
  const zone = ianaZone(chosen, now);
  if (smaller.length > 0)
    zone.notices.push(`${name} is read as ${chosen}. Smaller places of that name use ${list(smaller)}.`);
  return zone;
}

const list = (names: string[]): string =>
  names.slice(0, MAX_CANDIDATES).join(', ') + (names.length > MAX_CANDIDATES ? ' and more' : '');

/** The town list still has zones that were merged into others, such as Asia/Chongqing. */
const successorOf = (zone: string): string =>
  zone.includes('/') && !Intl.supportedValuesOf('timeZone').includes(zone) ? canonical(zone) : zone;

/** Groups the matches that have the same offsets for the coming year, the most populous first in each group. */
function groupByOffsets(matches: ZoneMatch[], database: TzDatabase, now: Instant): ZoneMatch[][] {
  const zones = new Set(matches.map(({ zone }) => zone));
  const offsets = new Map([...zones].map((zone) => [zone, offsetsThroughYear(database.zone(zone), now)]));
  const groups = new Map<string, ZoneMatch[]>();
  for (const match of matches.toSorted((a, b) => populationOf([b]) - populationOf([a]))) {
    const clock = String(offsets.get(match.zone)?.map((offset) => match.offsetMinutes ?? offset));
    groups.set(clock, [...(groups.get(clock) ?? []), match]);
  }
  return [...groups.values()];
}
