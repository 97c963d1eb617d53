import type { CallRecord } from '../../calls/records.ts';

const BUCKET_SECONDS = [0.005, 0.025, 0.1, 0.5, 2.5, 10, 60];

/** Prometheus metrics. Labels come only from the server's own tool names, so there are few. */
export async function createMetrics(countSessions: () => number) {
  const { Counter, Gauge, Histogram, Registry } = await import('./prometheus.lazy.ts');
  const registry = new Registry();
  const registers = [registry];
  const about = (name: string, help: string, labelNames: string[]) => ({ name, help, labelNames, registers });
  const calls = new Counter(about('mcp_tool_calls_total', 'Tool calls by outcome.', ['tool', 'outcome']));
  const duration = about('mcp_tool_duration_seconds', 'How long tool calls took.', ['tool']);
  const durations = new Histogram({ ...duration, buckets: BUCKET_SECONDS });
  const refusals = new Counter(about('mcp_http_refusals_total', 'Requests refused by the gate.', ['status']));
  const sessions = new Gauge(about('mcp_sessions', 'Open 2025-era sessions.', []));
  const memory = new Gauge(about('process_resident_memory_bytes', 'Resident memory.', []));
  return {
    observe({ method, name, outcome, ms }: CallRecord): void {
      if (method !== 'tools/call') return;
      calls.inc({ tool: name, outcome });
      durations.observe({ tool: name }, ms / 1000);
    },
    countRefusal: (status: number): void => refusals.inc({ status }),
    async respond(): Promise<Response> {
      sessions.set(countSessions());
      memory.set(process.memoryUsage.rss());
      return new Response(await registry.metrics(), { headers: { 'content-type': registry.contentType } });
    },
  };
}
