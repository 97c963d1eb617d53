import { excerpt } from '@plumbline-mcp/kit';
import { type Instant, MINUTE } from '../clock.ts';
import { queryError } from '../errors.ts';
import { parseOffset } from '../parse-time.ts';
import { currentName, loadNames, nearestZones } from './catalogue.ts';
import { choose } from './choose.ts';
import { findMatches } from './matchers.ts';
import { type FoundZone, fixedZone, ianaZone } from './named-zone.ts';
import { normalize } from './spelling.ts';
import { tzDatabase } from './tz-database.ts';
import type { ZoneMatch } from './zone-match.ts';

const MAX_NAME_LENGTH = 200;

/** Node also takes IST, BST and the like, as Java once defined them (BST is Dhaka). Only these are real zones. */
const REAL_SHORT_NAMES = /^(utc|uct|gmt|est|mst|hst|cet|eet|met|wet|prc|roc|rok|gb|nz)$/i;

const isIanaName = (name: string): boolean =>
  (/^[a-z].{3}/i.test(name) || REAL_SHORT_NAMES.test(name)) && tzDatabase().zone(name).isValid;

/** Like `findZone`, but an unknown name gives undefined. */
export async function findZoneIfAny(name: string, now: Instant): Promise<FoundZone | undefined> {
  if (isIanaName(name)) return ianaZone(properCase(name), now);
  const offset = parseOffset(name);
  if (offset !== undefined) return fixedZone(offset / MINUTE);
  // Anything with a sign in it was meant as an offset, and is not one.
  if (/[+\u2212]|-\d/.test(name)) return undefined;

  const database = tzDatabase();
  const exact = await findMatches(name);
  const matches = (exact.length > 0 ? exact : await findLooseMatches(name)).filter(
    ({ zone }) => database.zone(zone).isValid,
  );
  if (matches.length === 0) return undefined;
  const zone = await choose(name, matches, now);
  // ET, MT and PT are also the codes of countries, and CT of a state.
  const isGuess = exact.length === 0 || /^[cemp]t$/i.test(name);
  if (isGuess && zone.notices.length === 0) zone.notices.push(`${name} is read as ${zone.name}.`);
  return zone;
}

/** "London time", and names made up in IANA's style: Asia/Mumbai, India/Mumbai, /mozilla.org/20050126_1/Europe/Paris. */
async function findLooseMatches(name: string): Promise<ZoneMatch[]> {
  const [place = '', area] = name.split('/').reverse();
  if (!area) return findMatches(name.replace(/ (local )?time$/i, ''));
  const inArea = (await findMatches(place)).filter(({ zone }) => normalize(zone).startsWith(normalize(area)));
  return inArea.length > 0 ? inArea : findMatches(`${place}, ${area}`);
}

/** Reads a zone as people write it. A name that could mean places with different clocks is an error that lists them. */
export async function findZone(text: string, now: Instant): Promise<FoundZone> {
  const name = text.trim().slice(0, MAX_NAME_LENGTH);
  const zone = await findZoneIfAny(name, now);
  if (zone) return zone;
  const near = await nearestZones(name);
  const advice =
    near.length > 0
      ? `Did you mean ${near.join(' or ')}?`
      : 'Use an IANA name such as Europe/London, a city, or an offset such as UTC+8.';
  throw queryError(`Invalid timezone: "${excerpt(text)}". ${advice}`, { notFound: true });
}

/** The system's zone if it is a real one, else UTC with a notice. `variable` is TZ. */
export async function systemZone(
  variable: string | undefined,
  now: Instant,
  warn: (notice: string) => void,
): Promise<FoundZone> {
  const given = variable?.replace(/^:/, '').replace(/^.*\/zoneinfo\//, '');
  const name =
    given && !given.startsWith('/') ? given : (Intl.DateTimeFormat().resolvedOptions().timeZone ?? '');
  if (isIanaName(name)) return ianaZone(currentName((await loadNames()).ZONES, properCase(name)), now);
  const notice = `The system's time zone "${excerpt(name)}" is not an IANA zone, so local time is UTC. Set --local-timezone.`;
  warn(notice);
  return { ...fixedZone(0), notices: [notice] };
}

/** The name stays as old or new as it was given. */
function properCase(name: string): string {
  if (REAL_SHORT_NAMES.test(name)) return name.toUpperCase();
  return tzDatabase().spelling(name);
}
