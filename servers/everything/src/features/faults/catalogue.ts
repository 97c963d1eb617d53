import { excerpt, UsageError } from '@plumbline-mcp/kit';

/** `reply` faults spoil the answer on any transport. `http` faults answer in the server's place. */
export type Stage = 'reply' | 'http';

const STAGES = {
  slow: 'reply',
  'no-answer': 'reply',
  crash: 'reply',
  'drop-stream': 'reply',
  'not-json': 'reply',
  split: 'reply',
  duplicate: 'reply',
  'unknown-id': 'reply',
  oversized: 'reply',
  'bad-schema': 'reply',
  'cursor-loop': 'reply',
  'expired-session': 'http',
  'http-401': 'http',
  'http-429': 'http',
  'http-500': 'http',
} as const satisfies Record<string, Stage>;

export type FaultName = keyof typeof STAGES;
export const FAULT_NAMES = Object.keys(STAGES) as FaultName[];

export const stageOf = (name: FaultName): Stage => STAGES[name];

const NUMBERS = {
  after: { max: 1e9, of: FAULT_NAMES },
  times: { max: 1e9, of: FAULT_NAMES },
  percent: { max: 100, of: FAULT_NAMES },
  ms: { max: 3_600_000, of: ['slow', 'split', 'http-429'] },
  bytes: { max: 2 ** 28, of: ['oversized'] },
} satisfies Record<string, { max: number; of: FaultName[] }>;

export type Fault = { name: FaultName; stage: Stage; on?: string } & {
  [Setting in keyof typeof NUMBERS]?: number;
};

/** Reads one value of `--fault`, such as `slow:ms=500:on=echo,duplicate`. */
export function parseFaults(list: string): Fault[] {
  return list.split(',').map((text) => {
    const [name = '', ...settings] = text.split(':').map((part) => part.trim());
    if (!isKeyOf(STAGES, name)) {
      throw new UsageError(`--fault must be one of ${FAULT_NAMES.join(', ')}, not "${excerpt(name)}".`);
    }
    return Object.assign(
      { name, stage: STAGES[name] },
      ...settings.map((setting) => parseSetting(name, setting)),
    );
  });
}

function parseSetting(name: FaultName, setting: string): Partial<Fault> {
  const [, key = '', value = ''] = /^(\w+)=(.+)$/.exec(setting) ?? [];
  if (key === 'on') return { on: value };
  const known = Object.entries(NUMBERS).filter(([, { of }]) => of.some((fault) => fault === name));
  const max = known.find(([candidate]) => candidate === key)?.[1].max;
  if (max === undefined) {
    const keys = ['on', ...known.map(([candidate]) => candidate)].join(', ');
    throw new UsageError(`--fault ${name} takes ${keys}, as in ${name}:times=1, not "${excerpt(setting)}".`);
  }
  if (/^\d+$/.test(value) && Number(value) <= max) return { [key]: Number(value) };
  throw new UsageError(
    `--fault ${name}: ${key} must be a whole number from 0 to ${max}, not "${excerpt(value)}".`,
  );
}

const isKeyOf = <Table extends object>(table: Table, key: PropertyKey): key is keyof Table =>
  Object.hasOwn(table, key);
