import { excerpt, UserError } from '@plumbline-mcp/kit';
import { IANAZone } from 'luxon';

export function findZone(name: string): IANAZone {
  const zone = IANAZone.create(name);
  if (zone.isValid) return zone;
  throw new UserError(
    `Error processing mcp-server-time query: Invalid timezone: ${excerpt(name)}. Use an IANA name such as Europe/London.`,
  );
}

/** The configured zone, else the system's, else UTC. */
export function localZoneOf(configured: string | undefined, warn: (notice: string) => void): string {
  if (configured !== undefined) return findZone(configured).name;
  const system = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (IANAZone.isValidZone(system)) return system;
  warn("The system's time zone is not a real one, so local time is UTC. Set --local-timezone.");
  return 'UTC';
}
