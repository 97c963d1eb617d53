import type { Options } from '@plumbline-mcp/kit';
import { REVISIONS } from './domain/messages.ts';
import { FAULT_NAMES } from './faults/catalogue.ts';

export const OPTIONS = {
  protocol: {
    value: 'REVISION',
    choices: REVISIONS,
    description: 'Speak only this revision.',
  },
  fault: {
    value: 'NAME[:KEY=VALUE]',
    repeatable: true,
    description: `Misbehave on tool calls: ${FAULT_NAMES.join(', ')}. Keys: on, after, times, percent, ms, bytes.`,
  },
  report: {
    value: 'FILE',
    description:
      'Write the report on the client as JSON, with a page beside it; after a check also JUnit XML.',
  },
  skip: { value: 'A,B', repeatable: true, description: 'Leave these steps and rules out of the check.' },
  timeout: {
    value: 'SECONDS',
    range: [1, 86_400],
    description: 'How long check waits for a silent client (default 30; 300 with {prompt} or no command).',
  },
  record: {
    value: 'FILE',
    description: 'Append every message to this file as JSON lines, with tokens masked.',
  },
  seed: {
    value: 'N',
    range: [0, 2 ** 32],
    description: 'Fix generated ids, the time in resources, and each random choice.',
  },
  'list-ttl': {
    value: 'MS',
    range: [0, 86_400_000],
    description: 'How long a 2026 client may cache lists (default 0).',
  },
  'reveal-env': { description: 'Let get-env show the values of environment variables.' },
  'allow-domain': {
    value: 'DOMAIN',
    repeatable: true,
    description: 'Let the gzip tool download from here (also GZIP_ALLOWED_DOMAINS).',
  },
} as const satisfies Options;
