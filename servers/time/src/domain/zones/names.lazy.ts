import abbreviations from '@vvo/tzdb/abbreviations.json' with { type: 'json' };
import zones from '@vvo/tzdb/raw-time-zones.json' with { type: 'json' };
import cldr from 'cldr-core/supplemental/windowsZones.json' with { type: 'json' };

// What zones are called, from the tz database and GeoNames (by way of @vvo/tzdb) and from Unicode's CLDR.

export interface ZoneInfo {
  name: string;
  /** Other names of the same rules, old ones included. */
  group: string[];
  alternativeName: string;
  countryName: string;
  countryCode: string;
  mainCities: string[];
  rawOffsetInMinutes: number;
  abbreviation: string;
  dstAbbreviation?: string;
}

export const ZONES: readonly ZoneInfo[] = zones;

/** Such as "Pacific Daylight Time": "PDT". */
export const ABBREVIATIONS: Readonly<Record<string, string>> = abbreviations;

export const WINDOWS_NAMES: readonly (readonly [windows: string, iana: string])[] =
  cldr.supplemental.windowsZones.mapTimezones
    .filter(({ mapZone }) => mapZone._territory === '001')
    .map(({ mapZone }) => [mapZone._other, mapZone._type]);
