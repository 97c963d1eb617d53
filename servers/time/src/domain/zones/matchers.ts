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

type Label = [text: string | undefined, zone: string];

/** Finds the zones that have a label. Most kinds of name are never needed, so the index is made at its first use. */
function byLabel(labelsOf: (zone: ZoneInfo) => Label[]) {
  const indexOf = memoize((zones: ZoneInfo[]) => {
    const index = new Map<string, Set<string>>();
    for (const [text, zone] of zones.flatMap(labelsOf)) {
      if (text) index.set(keyOf(text), (index.get(keyOf(text)) ?? new Set<string>()).add(zone));
    }
    return index;
  });
  return (key: string, { zones }: Names): ZoneMatch[] => [...(indexOf(zones).get(key) ?? [])].flatMap(match);
}

const byNames = (namesOf: (zone: ZoneInfo) => (string | undefined)[]) =>
  byLabel((zone) => namesOf(zone).map((text) => [text, zone.name]));

const byZoneName = byLabel(({ group }) => group.map((zone) => [zone, zone]));
const byCurrentCity = byNames(({ name }) => [lastPart(name)]);
const byAnyCity = byLabel(({ group }) => group.map((zone) => [lastPart(zone), zone]));
const byLongName = byNames(({ alternativeName }) => [alternativeName]);
const byCountry = byNames(({ countryName, countryCode: code }) => [
  countryName,
  code,
  COUNTRY_NICKNAMES[code],
]);

function asNickname(key: string): ZoneMatch[] {
  return match(ZONE_NICKNAMES.get(key));
}

function asWindowsName(key: string, { windows }: Names): ZoneMatch[] {
  return match(windows.get(key));
}

/** Such as "America/New York". */
function asZoneName(key: string, names: Names): ZoneMatch[] {
  return byZoneName(key, names).slice(0, 1);
}

/** Georgia and CA are American states too. */
async function asCountry(key: string, names: Names): Promise<ZoneMatch[]> {
  const countries = byCountry(key, names);
  return key.length > 2 && key !== 'georgia' ? countries : [...countries, ...(await asUsState(key))];
}

const translators = memoize(() =>
  LANGUAGES.map((language) => new Intl.DisplayNames(language, { type: 'region' })),
);
const countryNames = memoize((code: string) => translators().map((names) => code && names.of(code)));

/** Such as Deutschland or 日本. */
const asTranslatedCountry = byNames(({ countryCode }) => countryNames(countryCode));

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
function asZoneCity(key: string, names: Names): ZoneMatch[] {
  const current = byCurrentCity(key, names);
  return current.length > 0 ? current : byAnyCity(key, names);
}

/** "Pacific Time" is the zone that Windows calls Pacific Standard Time, summer and winter. */
function asGenericName(key: string, { windows }: Names): ZoneMatch[] {
  return match(windows.get(`${key.replace(/time$/, '')}standardtime`));
}

function asLongName(key: string, names: Names): ZoneMatch[] {
  const byWindows = asGenericName(key, names);
  const allYear = byWindows.length > 0 ? byWindows : byLongName(key, names);
  const [label, short] = Object.entries(names.abbreviations).find(([label]) => keyOf(label) === key) ?? [];
  if (allYear.length > 0 || !label || !short) return allYear;
  // "British Summer Time" is one of the matches of BST: the one that is a summer time, or has a like name.
  const isSummer = /summer|daylight/i.test(label);
  const zones = names.zones.filter((zone) => (isSummer ? zone.dstAbbreviation : zone.abbreviation) === short);
  const alike = zones.filter(({ alternativeName }) => alternativeName.slice(0, 4) === label.slice(0, 4));
  return asAbbreviation(short.toLowerCase(), { zones: alike.length > 0 ? alike : zones });
}

const asMainCity = byNames(({ mainCities }) => mainCities);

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
