import { IANAZone } from 'luxon';
import { memoize } from './memoize.ts';
import type { ZoneInfo } from './names.lazy.ts';
import { editDistance, keyOf, normalize } from './spelling.ts';

export const loadNames = () => import('./names.lazy.ts');

/** Every zone in use today, by its current name, and UTC. */
export const allZoneNames = memoize(async (): Promise<readonly string[]> => {
  const { ZONES } = await loadNames();
  const known = Intl.supportedValuesOf('timeZone').map((name) => currentName(ZONES, name));
  return [...new Set([...known, ...ZONES.map(({ name }) => name), 'UTC'])].sort();
});

/** Node and CLDR keep the first name that a zone ever had, such as Asia/Calcutta. */
export function currentName(zones: readonly ZoneInfo[], name: string): string {
  const info = infoOf(zones, name);
  const isRenamed =
    info && info.name !== name && IANAZone.isValidZone(info.name) && canonical(info.name) === name;
  return isRenamed ? info.name : name;
}

const infoOf = (zones: readonly ZoneInfo[], name: string): ZoneInfo | undefined =>
  zones.find((zone) => zone.name === name) ?? zones.find((zone) => zone.group.includes(name));

/** Node's name for a zone. A zone that is newer than Node keeps its own. */
export const canonical = (timeZone: string): string =>
  IANAZone.isValidZone(timeZone)
    ? new Intl.DateTimeFormat('en-US', { timeZone }).resolvedOptions().timeZone
    : timeZone;

export const lastPart = (name: string): string => name.slice(name.lastIndexOf('/') + 1);

/** Zones whose name, country or main cities contain what was typed, those that start with it first. */
export async function completeZone(typed: string): Promise<string[]> {
  const { ZONES } = await loadNames();
  const key = normalize(typed);
  const rank = (name: string): number => {
    if (keyOf(name).startsWith(key) || keyOf(lastPart(name)).startsWith(key)) return 1;
    const info = ZONES.find((zone) => zone.name === name);
    return [name, info?.countryName ?? '', ...(info?.mainCities ?? [])].some((text) =>
      keyOf(text).includes(key),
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
  const key = normalize(lastPart(typed));
  const mostEdits = Math.min(2, key.length / 3);
  return (await allZoneNames())
    .map((name) => ({ name, city: keyOf(lastPart(name)) }))
    .filter(({ city }) => Math.abs(city.length - key.length) <= mostEdits)
    .map(({ name, city }) => ({ name, edits: editDistance(key, city) }))
    .filter(({ edits }) => edits <= mostEdits)
    .sort((a, b) => a.edits - b.edits)
    .slice(0, 3)
    .map(({ name }) => name);
}
