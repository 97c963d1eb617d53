// The little that the data packages do not know about how people name places.

/** Of zones with the same clocks, these are the ones that people expect to see. */
export const LEADING_ZONES = [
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

/** By folded name. */
export const ZONE_NICKNAMES = new Map([
  ['la', 'America/Los_Angeles'],
  ['sf', 'America/Los_Angeles'],
  ['ny', 'America/New_York'],
  ['nyc', 'America/New_York'],
  ['bangalore', 'Asia/Kolkata'],
  ['coordinateduniversaltime', 'UTC'],
  ['greenwichmeantime', 'GMT'],
]);
