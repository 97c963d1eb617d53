import type { City } from './cities.lazy.ts';
import { memoize } from './memoize.ts';
import { COUNTRY_NICKNAMES } from './nicknames.ts';
import { keyOf, normalize } from './spelling.ts';
import type { ZoneMatch } from './zone-match.ts';

interface Town {
  data: City;
  // These are normalized.
  name: string;
  district: string;
  regions: string[];
}

const loadTowns = memoize(
  async (): Promise<Town[]> =>
    (await import('./cities.lazy.ts')).CITIES.map((data) => {
      // The list has "Washington, D.C.".
      const [name = '', district = ''] = data.city.split(',').map(normalize);
      return { data, name, district, regions: [keyOf(String(data.province)), keyOf(data.country)] };
    }),
);

/** A town, alone or with its state or country; or a whole state or province. */
export async function asTownOrRegion(key: string): Promise<ZoneMatch[]> {
  const towns = (await loadTowns()).filter((town) => isNamed(town, key) || town.regions.includes(key));
  return towns.flatMap(({ data: { timezone, pop } }) =>
    timezone ? [{ zone: timezone, population: Math.max(pop, 1) }] : [],
  );
}

export async function asUsState(key: string): Promise<ZoneMatch[]> {
  const towns = (await loadTowns()).filter(
    ({ data, regions }) =>
      data.iso2 === 'US' && (data.state_ansi?.toLowerCase() === key || regions.includes(key)),
  );
  return towns.flatMap(({ data: { timezone } }) => (timezone ? [{ zone: timezone }] : []));
}

function isNamed({ data, name, district, regions }: Town, key: string): boolean {
  if (!key.startsWith(name)) return false;
  const { state_ansi, iso2, iso3 } = data;
  const codes = [state_ansi, iso2, iso3, COUNTRY_NICKNAMES[iso2]].map((code) => keyOf(String(code ?? '')));
  return ['', 'city', district, ...regions, regions.join(''), ...codes].includes(key.slice(name.length));
}
