import { currentName, lastPart, loadNames } from './catalogue.ts';
import { LOCAL_CITY_NAMES } from './local-names.ts';
import { memoize } from './memoize.ts';
import type { ZoneInfo } from './names.lazy.ts';
import { COUNTRY_NICKNAMES, PREFERRED_ZONES, ZONE_NICKNAMES } from './nicknames.ts';
import { keyOf, normalize } from './spelling.ts';
import { asTownOrRegion, asUsState } from './towns.ts';
import type { ZoneMatch } from './zone-match.ts';

interface Names {
  /** The best known first: Europe/Berlin before Europe/Andorra. */
  zones: ZoneInfo[];
  /** By normalized name. */
  windows: Map<string, string>;
  abbreviations: Readonly<Record<string, string>>;
}

type Matcher = (key: string, names: Names) => ZoneMatch[] | Promise<ZoneMatch[]>;

const LANGUAGES = ['en', 'de', 'es', 'fr', 'it', 'ja', 'ko', 'nl', 'pl', 'pt', 'ru', 'sv', 'tr', 'zh'];

/** The kinds of name, the most exact first. */
const MATCHERS: Matcher[] = [
  asNickname,
  asWindowsName,
  asZoneName,
  asCountry,
  asAbbreviation,
  asZoneCity,
  asLongName,
  asLocalCityName,
  asTownOrRegion,
  asMainCity,
  asTranslatedCountry,
];

/** What `name` could mean, by the first kind of name that fits it. */
export async function findMatches(name: string): Promise<ZoneMatch[]> {
  const key = normalize(name);
  const names = await indexNames();
  for (const read of key === '' ? [] : MATCHERS) {
    const matches = await read(key, names);
    if (matches.length > 0) return matches;
  }
  return [];
}

const indexNames = memoize(async (): Promise<Names> => {
  const { ZONES, WINDOWS_NAMES, ABBREVIATIONS } = await loadNames();
  const windows = new Map(WINDOWS_NAMES.map(([label, zone]) => [keyOf(label), currentName(ZONES, zone)]));
  const namedByWindows = new Set(windows.values());
  const popularity = ({ name }: ZoneInfo) =>
    Number(namedByWindows.has(name)) + 2 * Number(PREFERRED_ZONES.includes(name));
  return {
    zones: ZONES.toSorted((a, b) => popularity(b) - popularity(a)),
    windows,
    abbreviations: ABBREVIATIONS,
  };
});

const match = (zone: string | undefined): ZoneMatch[] => (zone ? [{ zone }] : []);

/** The zones for which one of `labels` is `key`. */
function zonesNamed(
  key: string,
  zones: ZoneInfo[],
  labels: (zone: ZoneInfo) => (string | undefined)[],
): ZoneMatch[] {
  return zones
    .filter((zone) => labels(zone).some((label) => label && keyOf(label) === key))
    .map(({ name }) => ({ zone: name }));
}

function asNickname(key: string): ZoneMatch[] {
  return match(ZONE_NICKNAMES.get(key));
}

function asWindowsName(key: string, { windows }: Names): ZoneMatch[] {
  return match(windows.get(key));
}

/** Such as "America/New York". */
function asZoneName(key: string, { zones }: Names): ZoneMatch[] {
  return match(zones.flatMap(({ group }) => group).find((zone) => keyOf(zone) === key));
}

/** Georgia and CA are American states too. */
async function asCountry(key: string, { zones }: Names): Promise<ZoneMatch[]> {
  const countries = zonesNamed(key, zones, ({ countryName, countryCode }) => [
    countryName,
    countryCode,
    COUNTRY_NICKNAMES[countryCode],
  ]);
  return key.length > 2 && key !== 'georgia' ? countries : [...countries, ...(await asUsState(key))];
}

const translators = memoize(() =>
  LANGUAGES.map((language) => new Intl.DisplayNames(language, { type: 'region' })),
);
const countryNames = memoize((code: string) => translators().map((names) => code && names.of(code)));

/** Such as Deutschland or 日本. */
function asTranslatedCountry(key: string, { zones }: Names): ZoneMatch[] {
  return zonesNamed(key, zones, ({ countryCode }) => countryNames(countryCode));
}

function asLocalCityName(key: string): ZoneMatch[] {
  return match(Object.entries(LOCAL_CITY_NAMES).find(([, cities]) => cities.map(keyOf).includes(key))?.[0]);
}

function asAbbreviation(key: string, { zones }: Pick<Names, 'zones'>): ZoneMatch[] {
  return zones.flatMap(({ name, abbreviation, dstAbbreviation, rawOffsetInMinutes }): ZoneMatch[] => {
    // The tz database has PST for Manila too, but people there write PHT.
    if (key === 'pst' && name === 'Asia/Manila') return [];
    if (abbreviation.toLowerCase() === key) {
      return [{ zone: name, offsetMinutes: dstAbbreviation ? rawOffsetInMinutes : undefined }];
    }
    const shift = name === 'Australia/Lord_Howe' ? 30 : 60;
    return dstAbbreviation?.toLowerCase() === key
      ? [{ zone: name, offsetMinutes: rawOffsetInMinutes + shift }]
      : [];
  });
}

/** The city in a zone's name, or in one of its old names. */
function asZoneCity(key: string, { zones }: Names): ZoneMatch[] {
  const current = zonesNamed(key, zones, ({ name }) => [lastPart(name)]);
  const allNames = zones.flatMap(({ group }) => group);
  return current.length > 0
    ? current
    : allNames.filter((zone) => keyOf(lastPart(zone)) === key).flatMap(match);
}

/** "Pacific Time" is the zone that Windows calls Pacific Standard Time, summer and winter. */
function asGenericName(key: string, { windows }: Names): ZoneMatch[] {
  return match(windows.get(`${key.replace(/time$/, '')}standardtime`));
}

function asLongName(key: string, names: Names): ZoneMatch[] {
  const byWindows = asGenericName(key, names);
  const allYear =
    byWindows.length > 0 ? byWindows : zonesNamed(key, names.zones, (zone) => [zone.alternativeName]);
  const [label, short] = Object.entries(names.abbreviations).find(([label]) => keyOf(label) === key) ?? [];
  if (allYear.length > 0 || !label || !short) return allYear;
  // "British Summer Time" is one of the matches of BST: the one that is a summer time, or has a like name.
  const isSummer = /summer|daylight/i.test(label);
  const zones = names.zones.filter((zone) => (isSummer ? zone.dstAbbreviation : zone.abbreviation) === short);
  const alike = zones.filter(({ alternativeName }) => alternativeName.slice(0, 4) === label.slice(0, 4));
  return asAbbreviation(short.toLowerCase(), { zones: alike.length > 0 ? alike : zones });
}

function asMainCity(key: string, { zones }: Names): ZoneMatch[] {
  return zonesNamed(key, zones, ({ mainCities }) => mainCities);
}
