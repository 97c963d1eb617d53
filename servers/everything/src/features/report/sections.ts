import { REVISIONS } from '../../domain/messages.ts';

const SPECIFICATION = 'https://modelcontextprotocol.io/specification';

/** Where the specification speaks of a rule or a step. */
export interface Section {
  /** Before 2026-07-28, and in that revision. */
  legacy?: string;
  modern?: string;
  /** The first revision that has the `legacy` section, if the oldest does not. */
  since?: string;
  /** The address of what is not MCP's own. */
  elsewhere?: string;
}

export const HTTP_2026 = 'basic/transports/streamable-http';

/** The address in the revision that the client spoke, or else in the nearest that has the section. */
export function addressOf({ legacy, modern, since = '', elsewhere }: Section, spoken?: string): string {
  if (elsewhere) return elsewhere;
  if (!legacy || (modern && spoken === '2026-07-28')) return `${SPECIFICATION}/2026-07-28/${modern}`;
  const known = REVISIONS.slice(0, -1).find((revision) => revision === spoken) ?? '2025-11-25';
  const revision = known < since ? since : known;
  // The oldest revision describes messages on a page of their own.
  const section =
    revision === '2024-11-05' ? legacy.replace(/^basic#(?:messages|(?=re))/, 'basic/messages#') : legacy;
  return `${SPECIFICATION}/${revision}/${section}`;
}
