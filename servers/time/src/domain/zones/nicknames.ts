// Common names for places that the data packages lack.

/** Of zones with the same clocks, these are the ones that people expect to see. */
export const PREFERRED_ZONES = [
  ...['America/New_York', 'America/Chicago', 'America/Denver', 'America/Los_Angeles', 'America/Sao_Paulo'],
  ...['Asia/Kolkata', 'Asia/Shanghai', 'Asia/Tokyo', 'Asia/Seoul', 'Australia/Sydney'],
  ...['Europe/Moscow', 'Europe/Paris'],
];

/** By country code. */
export const COUNTRY_NICKNAMES: Record<string, string> = {
  GB: 'UK',
  US: 'USA',
  AE: 'UAE',
  KR: 'Korea',
  NL: 'Netherlands',
};

/** By normalized name. */
export const ZONE_NICKNAMES = new Map([
  ['la', 'America/Los_Angeles'],
  ['sf', 'America/Los_Angeles'],
  ['ny', 'America/New_York'],
  ['nyc', 'America/New_York'],
  ['et', 'America/New_York'],
  ['ct', 'America/Chicago'],
  ['mt', 'America/Denver'],
  ['pt', 'America/Los_Angeles'],
  ['coordinateduniversaltime', 'UTC'],
  ['greenwichmeantime', 'GMT'],
]);
