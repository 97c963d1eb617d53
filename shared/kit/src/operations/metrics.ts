import type { CallRecord } from '../calls/records.ts';

const BUCKET_SECONDS = [0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, Number.POSITIVE_INFINITY];

interface ToolMetrics {
  outcomes: Map<string, number>;
  /** Calls that took no longer than each bucket. */
  buckets: number[];
  seconds: number;
}

const increment = <Key>(counts: Map<Key, number>, key: Key) => counts.set(key, (counts.get(key) ?? 0) + 1);

/** Counts in Prometheus's text format. Labels come only from the server's own tool names, so they are few. */
export class Metrics {
  readonly #tools = new Map<string, ToolMetrics>();
  readonly #refusals = new Map<number, number>();

  observe = ({ method, name, outcome, ms }: CallRecord): void => {
    if (method !== 'tools/call') return;
    const tool = this.#tools.get(name) ?? { outcomes: new Map(), buckets: [], seconds: 0 };
    this.#tools.set(name, tool);
    increment(tool.outcomes, outcome);
    tool.buckets = BUCKET_SECONDS.map(
      (most, index) => (tool.buckets[index] ?? 0) + Number(ms / 1000 <= most),
    );
    tool.seconds += ms / 1000;
  };

  countRefusal(status: number): void {
    increment(this.#refusals, status);
  }

  response(sessions: number): Response {
    const tools = [...this.#tools].map(([name, tool]) => ({
      label: `tool=${JSON.stringify(name)}`,
      ...tool,
    }));
    const lines = [
      ...family(
        'mcp_tool_calls_total',
        'counter',
        'Tool calls by how they ended.',
        tools.flatMap(callSamples),
      ),
      ...family(
        'mcp_tool_duration_seconds',
        'histogram',
        'How long tool calls took.',
        tools.flatMap(durationSamples),
      ),
      ...family(
        'mcp_http_refusals_total',
        'counter',
        'Requests refused for their origin, token, scope or rate.',
        [...this.#refusals].map(([status, count]) => `{status="${status}"} ${count}`),
      ),
      ...family('mcp_sessions', 'gauge', 'Open 2025-era sessions.', [` ${sessions}`]),
      ...family('process_resident_memory_bytes', 'gauge', 'Resident memory.', [
        ` ${process.memoryUsage.rss()}`,
      ]),
    ];
    return new Response(`${lines.join('\n')}\n`, {
      headers: { 'content-type': 'text/plain; version=0.0.4' },
    });
  }
}

type Labelled = ToolMetrics & { label: string };

const family = (name: string, type: string, help: string, samples: string[]): string[] => [
  `# HELP ${name} ${help}`,
  `# TYPE ${name} ${type}`,
  ...samples.map((sample) => name + sample),
];

const callSamples = ({ label, outcomes }: Labelled): string[] =>
  [...outcomes].map(([outcome, count]) => `{${label},outcome="${outcome}"} ${count}`);

const durationSamples = ({ label, buckets, seconds }: Labelled): string[] => [
  ...BUCKET_SECONDS.map(
    (most, index) => `_bucket{${label},le="${Number.isFinite(most) ? most : '+Inf'}"} ${buckets[index]}`,
  ),
  `_sum{${label}} ${seconds}`,
  `_count{${label}} ${buckets.at(-1)}`,
];
