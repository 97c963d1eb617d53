import type { Options } from '@plumbline-mcp/kit';
import { REVISIONS } from './domain/messages.ts';

export const OPTIONS = {
  protocol: {
    value: 'REVISION',
    choices: REVISIONS,
    description: 'Speak only this revision.',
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
