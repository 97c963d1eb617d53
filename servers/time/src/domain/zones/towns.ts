import type { City } from './cities.lazy.ts';
import { COUNTRY_NICKNAMES } from './customs.ts';
import { fold } from './fold.ts';
import type { Meaning } from './meanings.ts';

const loadTowns = async () => (await import('./cities.lazy.ts')).CITIES;

/** A town, alone or with its state or country; or a whole state or province. */
export async function asTownOrRegion(key: string): Promise<Meaning[]> {
  const towns = (await loadTowns()).filter((town) => isNamed(town, key) || liesIn(town, key));
  return towns.flatMap(({ timezone, pop }) =>
    timezone ? [{ zone: timezone, people: Math.max(pop, 1) }] : [],
  );
}

export async function asUsState(key: string): Promise<Meaning[]> {
  const towns = (await loadTowns()).filter(
    (town) => town.iso2 === 'US' && (town.state_ansi?.toLowerCase() === key || liesIn(town, key)),
  );
  return towns.flatMap(({ timezone }) => (timezone ? [{ zone: timezone }] : []));
}

function isNamed({ city, province, state_ansi, country, iso2, iso3 }: City, key: string): boolean {
  // The list has "Washington, D.C.".
  const [town = '', district = ''] = city.split(',').map(fold);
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
  return ['', 'city', ...regions].some((suffix) => town + fold(String(suffix ?? '')) === key);
}

const liesIn = ({ province, country }: City, key: string): boolean =>
  fold(String(province)) === key || fold(country) === key;
