import cities from 'city-timezones/data/cityMap.json' with { type: 'json' };

export interface City {
  city: string;
  province: string | number;
  state_ansi?: string;
  country: string;
  iso2: string | number;
  iso3: string;
  pop: number;
  timezone: string | null;
}

/** Some 7,000 towns. Large, so it is read only for a name that nothing else explains. */
export const CITIES = cities as readonly City[];
