import { excerpt } from '@plumbline-mcp/kit';
import { IANAZone } from 'luxon';
import { type Instant, MINUTE } from '../clock.ts';
import { queryError } from '../errors.ts';
import { parseOffset } from '../parse-time.ts';
import { canonical, currentName, loadNames, nearestZones } from './catalogue.ts';
import { choose } from './choose.ts';
import { meaningsOf } from './meanings.ts';
import { type FoundZone, fixedZone, ianaZone } from './named-zone.ts';

const MAX_NAME_LENGTH = 200;

/** Node also takes IST, BST and the like, as Java once defined them (BST is Dhaka). Only these are real zones. */
const REAL_SHORT_NAMES = /^(utc|uct|gmt|est|mst|hst|cet|eet|met|wet|prc|roc|rok|gb|nz)$/i;

const isIanaName = (name: string): boolean =>
  (/^[a-z].{3}/i.test(name) || REAL_SHORT_NAMES.test(name)) && IANAZone.isValidZone(name);

/** Reads a zone as people write it. A name that could mean places with different clocks is an error that lists them. */
export async function findZone(text: string, now: Instant): Promise<FoundZone> {
  const name = text.trim().slice(0, MAX_NAME_LENGTH);
  if (isIanaName(name)) return ianaZone(await properCase(name), now);
  const offset = parseOffset(name);
  if (offset !== undefined) return fixedZone(offset / MINUTE);

  // Anything with a sign in it was meant as an offset, and is not one.
  const meanings = /[+−]|-\d/.test(name) ? [] : await meaningsOf(name);
  const knownToNode = meanings.filter(({ zone }) => IANAZone.create(zone).isValid);
  if (knownToNode.length > 0) return choose(name, knownToNode, now);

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
  if (isIanaName(name)) return ianaZone(currentName((await loadNames()).ZONES, await properCase(name)), now);
  const notice = `The system's time zone "${excerpt(name)}" is not an IANA zone, so local time is UTC. Set --local-timezone.`;
  warn(notice);
  return { ...fixedZone(0), notices: [notice] };
}

/** The name stays as old or new as it was given. */
async function properCase(name: string): Promise<string> {
  if (REAL_SHORT_NAMES.test(name)) return name.toUpperCase();
  const { ZONES } = await loadNames();
  const spellings = [canonical(name), ...ZONES.flatMap((zone) => [zone.name, ...zone.group])];
  return spellings.find((known) => known.toLowerCase() === name.toLowerCase()) ?? name;
}
