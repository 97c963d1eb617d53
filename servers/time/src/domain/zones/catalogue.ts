import { IANAZone } from 'luxon';
import { distance, fold } from './fold.ts';
import type { ZoneFacts } from './names.lazy.ts';

export const loadNames = () => import('./names.lazy.ts');

/** Every zone that a place keeps today, by its current name, and UTC. */
export async function allZoneNames(): Promise<string[]> {
  const { ZONES } = await loadNames();
  const known = Intl.supportedValuesOf('timeZone').map((name) => currentName(ZONES, name));
  return [...new Set([...known, 'UTC'])].sort();
}

/** Node and CLDR keep the first name that a zone ever had, such as Asia/Calcutta. */
export function currentName(zones: readonly ZoneFacts[], name: string): string {
  const facts = factsOf(zones, name);
  const isRenamed =
    facts && facts.name !== name && IANAZone.isValidZone(facts.name) && canonical(facts.name) === name;
  return isRenamed ? facts.name : name;
}

export const factsOf = (zones: readonly ZoneFacts[], name: string): ZoneFacts | undefined =>
  zones.find((zone) => zone.name === name) ?? zones.find((zone) => zone.group.includes(name));

export const canonical = (timeZone: string): string =>
  new Intl.DateTimeFormat('en-US', { timeZone }).resolvedOptions().timeZone;

export const lastPart = (name: string): string => name.slice(name.lastIndexOf('/') + 1);

/** Zones whose name, country or main cities contain what was typed, those that start with it first. */
export async function completeZone(typed: string): Promise<string[]> {
  const { ZONES } = await loadNames();
  const key = fold(typed);
  const rank = (name: string): number => {
    if (fold(name).startsWith(key) || fold(lastPart(name)).startsWith(key)) return 1;
    const facts = ZONES.find((zone) => zone.name === name);
    return [name, facts?.countryName ?? '', ...(facts?.mainCities ?? [])].some((text) =>
      fold(text).includes(key),
    )
      ? 2
      : 0;
  };
  const ranked = (await allZoneNames()).map((name) => ({ name, rank: rank(name) }));
  return ranked
    .filter(({ rank }) => rank > 0)
    .sort((a, b) => a.rank - b.rank)
    .map(({ name }) => name);
}

/** The few zones that a misspelt name is closest to. */
export async function nearestZones(typed: string): Promise<string[]> {
  const key = fold(lastPart(typed));
  const scored = (await allZoneNames()).map((name) => ({ name, edits: distance(key, fold(lastPart(name))) }));
  const near = scored
    .filter(({ edits }) => edits <= Math.min(2, key.length / 3))
    .sort((a, b) => a.edits - b.edits);
  return near.slice(0, 3).map(({ name }) => name);
}
