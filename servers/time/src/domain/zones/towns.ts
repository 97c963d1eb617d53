import type { City } from './cities.lazy.ts';
import { COUNTRY_NICKNAMES } from './nicknames.ts';
import { normalize } from './spelling.ts';
import type { ZoneMatch } from './zone-match.ts';

const loadTowns = async () => (await import('./cities.lazy.ts')).CITIES;

/** A town, alone or with its state or country; or a whole state or province. */
export async function asTownOrRegion(key: string): Promise<ZoneMatch[]> {
  const towns = (await loadTowns()).filter((town) => isNamed(town, key) || isInRegion(town, key));
  return towns.flatMap(({ timezone, pop }) =>
    timezone ? [{ zone: timezone, population: Math.max(pop, 1) }] : [],
  );
}

export async function asUsState(key: string): Promise<ZoneMatch[]> {
  const towns = (await loadTowns()).filter(
    (town) => town.iso2 === 'US' && (town.state_ansi?.toLowerCase() === key || isInRegion(town, key)),
  );
  return towns.flatMap(({ timezone }) => (timezone ? [{ zone: timezone }] : []));
}

function isNamed({ city, province, state_ansi, country, iso2, iso3 }: City, key: string): boolean {
  // The list has "Washington, D.C.".
  const [town = '', district = ''] = city.split(',').map(normalize);
  if (!key.startsWith(town)) return false;
  const regions = [
    district,
    province,
    state_ansi,
    country,
    iso2,
    iso3,
    COUNTRY_NICKNAMES[iso2],
    `${province}${country}`,
  ];
  return ['', 'city', ...regions].some((suffix) => town + normalize(String(suffix ?? '')) === key);
}

const isInRegion = ({ province, country }: City, key: string): boolean =>
  normalize(String(province)) === key || normalize(country) === key;
