import { defineFeature, excerpt, type Launch, UsageError } from '@plumbline-mcp/kit';
import type { Started } from '../../open.ts';
import type { Wire } from '../../wire/tap.ts';
import { FAULT_NAMES, type Fault, parseFaults } from './catalogue.ts';
import { FaultPlan } from './plan.ts';
import { faultTap } from './tap.ts';

const options = {
  fault: {
    value: 'NAME[:KEY=VALUE]',
    repeatable: true,
    description: `Misbehave on tool calls: ${FAULT_NAMES.join(', ')}. Keys: on, after, times, percent, ms, bytes.`,
  },
} as const;

export const faults = defineFeature({
  needs: ['streams'],
  options,
  examples: ['--fault slow:ms=500:on=echo --fault crash:after=3'],
  open(launch, { taps }: Wire) {
    const plan = new FaultPlan(readFaults(launch), (launch as typeof launch & Started).values.seed);
    return { plan, taps: [...taps, faultTap(plan)] };
  },
});

function readFaults({ values, settings, server }: Launch<typeof options>): Fault[] {
  const all = values.fault.flatMap(parseFaults);
  for (const { name, stage, on } of all) {
    if (stage === 'http' && !settings.http) throw new UsageError(`--fault ${name} needs HTTP; add --http.`);
    const isMethod = on === undefined || /^(all|initialize|ping|\w+(\/\w+)+)$/.test(on);
    if (!isMethod && !server.tools.some((tool) => tool.name === on)) {
      throw new UsageError(`--fault ${name}: on must be a tool, a method or "all", not "${excerpt(on)}".`);
    }
  }
  return all;
}
