import { excerpt } from '@plumbline-mcp/kit';
import { DAY } from './clock.ts';
import { queryError } from './errors.ts';
import { COUNTRY_NICKNAMES } from './zones/nicknames.ts';
import { normalize } from './zones/spelling.ts';

/** The library's lunar calendars cover these years. */
const [FIRST_YEAR, LAST_YEAR] = [1971, 2075];
/** A year can take tens of milliseconds to work out. */
const MAX_YEARS = 30;

/** Countries where Python's `holidays` has a working day off that this data lacks. test/peers/calendars.test.ts checks the list. */
const INCOMPLETE = `AE AG AI AL AM AO AR AS AX AZ BA BB BD BF BG BH BI BM BN BO BS BW BY BZ CA CC CD CM CN
  CU CX DJ DM DZ EC EG EH ET FI FJ FO GA GD GE GG GH GI GM GN GP GQ GR GT GU GW GY HN HT
  HU ID IM IN IR KM KN KR KY KZ LC LI LK LV LY MA MC MD ME MF MG ML MQ MR MS MU MW MY NA
  NE NG NI NL PH PK PR PY RS RU RW SA SC SD SG SH SK SL SO SS ST SV SX TC TD TG TH TN TO
  TT TW TZ UG US UZ VA VC VE VG VI VN VU XK ZA ZM ZW`.split(/\s+/);

export interface HolidayCalendar {
  /** Such as GB-SCT. */
  code: string;
  /** The codes of its regions, which may have further holidays. */
  regions: string[];
  /** Whether the country is known to have days off that the data lacks. */
  isIncomplete: boolean;
  /** The name of the public holiday on a day, counted from 1 January 1970. */
  holidayOn(day: number): string | undefined;
}

type Places = Record<string, string> | undefined;

/** The public holidays of a country or region: "GB", "US-CA", "Scotland", "Bayern, Germany". */
export async function loadHolidays(place: string): Promise<HolidayCalendar> {
  const { Holidays } = await import('./holidays.lazy.ts');
  const index = new Holidays();
  const countries: Places = index.getCountries('en');
  const within = ([country = '', state]: string[]): Places =>
    state ? index.getRegions(country, state, 'en') : index.getStates(country, 'en');

  const findCountry = (name: string) => findCode(countries, name) ?? findCode(COUNTRY_NICKNAMES, name);
  const parts = findCountry(place)
    ? [place]
    : place.includes(',')
      ? place.split(',').reverse()
      : place.split(/(?<=^\w\w|^\w\w-\w+)[-./_]/);
  const path: string[] = [];
  if (!findCountry(parts[0] ?? '')) {
    const owners = Object.keys(countries ?? {}).filter((country) =>
      findCode(within([country]), parts[0] ?? ''),
    );
    if (owners.length === 1) path.push(...owners);
  }
  for (const part of parts) {
    const code = path.length === 0 ? findCountry(part) : path.length < 3 && findCode(within(path), part);
    if (!code) throw unknownPlace(place, path, path.length > 0 ? within(path) : undefined);
    path.push(code);
  }

  const code = path.join('-');
  // In UTC, every day of a holiday is 24 hours long.
  const calendar = new Holidays(path.join('.'), { types: ['public'], timezone: 'UTC' });
  const years = new Set<number>();
  const names = new Map<number, string>();
  function loadYear(year: number): void {
    if (years.has(year)) return;
    years.add(year);
    for (const { date, start, end, name } of calendar.getHolidays(year, 'en')) {
      if (!date.includes('00:00:00')) continue; // A half day is still worked.
      const first = Date.parse(date.slice(0, 10)) / DAY;
      for (let day = 0; day < Math.round((+end - +start) / DAY); day++) names.set(first + day, name);
    }
  }

  return {
    code,
    isIncomplete: INCOMPLETE.includes(path[0] ?? ''),
    regions: path.length === 1 ? Object.keys(within(path) ?? {}).map((region) => `${code}-${region}`) : [],
    holidayOn(day) {
      const year = new Date(day * DAY).getUTCFullYear();
      if (year < FIRST_YEAR || year > LAST_YEAR || years.size > MAX_YEARS + 1) {
        throw queryError(
          `Public holidays cover ${FIRST_YEAR} to ${LAST_YEAR}, and ${MAX_YEARS} years in one call. Use a shorter span, or list the dates in holidays.`,
        );
      }
      // A holiday of several days can begin in the year before.
      loadYear(new Date((day - 14) * DAY).getUTCFullYear());
      loadYear(year);
      return names.get(day);
    },
  };
}

const findCode = (places: Places, name: string): string | undefined =>
  Object.entries(places ?? {}).find((labels) => labels.map(normalize).includes(normalize(name)))?.[0];

function unknownPlace(place: string, path: string[], regions: Places) {
  const codes = Object.keys(regions ?? {}).map((region) => [...path, region].join('-'));
  const advice =
    path.length > 0
      ? [path.join('-'), ...codes].join(', ')
      : 'a country or region code, such as GB, DE-BY or US-CA';
  return queryError(
    `No public holidays are known for "${excerpt(place)}". Use ${advice}; or list the dates in holidays.`,
  );
}
