import { currentName, lastPart, loadNames } from './catalogue.ts';
import { COUNTRY_NICKNAMES, LEADING_ZONES, ZONE_NICKNAMES } from './customs.ts';
import { fold } from './fold.ts';
import type { ZoneFacts } from './names.lazy.ts';
import { asTownOrRegion, asUsState } from './towns.ts';

/** One thing that a name could mean. */
export interface Meaning {
  zone: string;
  /** Set for an abbreviation such as PDT, which names one of a zone's two offsets. */
  offsetMinutes?: number;
  /** Set for a town, so that Paris need not be confirmed against Paris, Texas. */
  people?: number;
}

interface Names {
  /** The best known first: Europe/Berlin before Europe/Andorra. */
  zones: ZoneFacts[];
  /** By folded name. */
  windows: Map<string, string>;
  abbreviations: Readonly<Record<string, string>>;
}

type Reading = (key: string, names: Names) => Meaning[] | Promise<Meaning[]>;

/** The kinds of name, the most exact first. */
const READINGS: Reading[] = [
  asNickname,
  asWindowsName,
  asLooselySpeltZone,
  asCountry,
  asAbbreviation,
  asZoneCity,
  asNameOfClock,
  asTownOrRegion,
  asMainCity,
];

/** What `name` could mean, by the first kind of name that fits it. */
export async function meaningsOf(name: string): Promise<Meaning[]> {
  const key = fold(name);
  const names = await arrangeNames();
  for (const read of key === '' ? [] : READINGS) {
    const meanings = await read(key, names);
    if (meanings.length > 0) return meanings;
  }
  return [];
}

async function arrangeNames(): Promise<Names> {
  const { ZONES, WINDOWS_NAMES, ABBREVIATIONS } = await loadNames();
  const windows = new Map(WINDOWS_NAMES.map(([label, zone]) => [fold(label), currentName(ZONES, zone)]));
  const namedByWindows = new Set(windows.values());
  const fame = ({ name }: ZoneFacts) =>
    Number(namedByWindows.has(name)) + 2 * Number(LEADING_ZONES.includes(name));
  return { zones: ZONES.toSorted((a, b) => fame(b) - fame(a)), windows, abbreviations: ABBREVIATIONS };
}

const meaning = (zone: string | undefined): Meaning[] => (zone ? [{ zone }] : []);

/** The zones for which one of `labels` is `key`. */
function labelled(
  key: string,
  zones: ZoneFacts[],
  labels: (zone: ZoneFacts) => (string | undefined)[],
): Meaning[] {
  return zones
    .filter((zone) => labels(zone).some((label) => label && fold(label) === key))
    .map(({ name }) => ({ zone: name }));
}

function asNickname(key: string): Meaning[] {
  return meaning(ZONE_NICKNAMES.get(key));
}

function asWindowsName(key: string, { windows }: Names): Meaning[] {
  return meaning(windows.get(key));
}

/** Such as "America/New York". */
function asLooselySpeltZone(key: string, { zones }: Names): Meaning[] {
  return meaning(zones.flatMap(({ group }) => group).find((zone) => fold(zone) === key));
}

/** PT is Portugal and Pacific Time, and Georgia and CA are American states too. */
async function asCountry(key: string, names: Names): Promise<Meaning[]> {
  const labels = ({ countryName, countryCode }: ZoneFacts) => [
    countryName,
    countryCode,
    COUNTRY_NICKNAMES[countryCode],
  ];
  const countries = labelled(key, names.zones, labels);
  if (key.length > 2 && key !== 'georgia') return countries;
  const clocks = Object.keys(names.abbreviations).filter(
    (label) => fold(names.abbreviations[label] ?? '') === key,
  );
  const allYear = clocks.flatMap((label) => asAllYearClock(fold(label), names));
  return [...allYear, ...countries, ...(allYear.length > 0 ? [] : await asUsState(key))];
}

function asAbbreviation(key: string, { zones }: Pick<Names, 'zones'>): Meaning[] {
  return zones.flatMap(({ name, abbreviation, dstAbbreviation, rawOffsetInMinutes }): Meaning[] => {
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
function asZoneCity(key: string, { zones }: Names): Meaning[] {
  const current = labelled(key, zones, ({ name }) => [lastPart(name)]);
  const allNames = zones.flatMap(({ group }) => group);
  return current.length > 0
    ? current
    : allNames.filter((zone) => fold(lastPart(zone)) === key).flatMap(meaning);
}

/** "Pacific Time" is the zone that Windows calls Pacific Standard Time, summer and winter. */
function asAllYearClock(key: string, { windows }: Names): Meaning[] {
  return meaning(windows.get(`${key.replace(/time$/, '')}standardtime`));
}

function asNameOfClock(key: string, names: Names): Meaning[] {
  const byWindows = asAllYearClock(key, names);
  const allYear =
    byWindows.length > 0 ? byWindows : labelled(key, names.zones, (zone) => [zone.alternativeName]);
  const [label, short] = Object.entries(names.abbreviations).find(([label]) => fold(label) === key) ?? [];
  if (allYear.length > 0 || !label || !short) return allYear;
  // "British Summer Time" is one of the meanings of BST: the one that is a summer time, or has a like name.
  const isSummer = /summer|daylight/i.test(label);
  const zones = names.zones.filter((zone) => (isSummer ? zone.dstAbbreviation : zone.abbreviation) === short);
  const alike = zones.filter(({ alternativeName }) => alternativeName.slice(0, 4) === label.slice(0, 4));
  return asAbbreviation(short.toLowerCase(), { zones: alike.length > 0 ? alike : zones });
}

function asMainCity(key: string, { zones }: Names): Meaning[] {
  return labelled(key, zones, ({ mainCities }) => mainCities);
}
