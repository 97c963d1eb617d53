import { defineTool, READS, UserError } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../../dependencies.ts';
import { FORMS, Probes } from './probe.ts';

const forms = z.array(z.enum(FORMS));

export const reportProbe = defineTool(
  'report-probe',
  {
    title: 'Report the markers seen',
    description:
      "Takes the markers that were seen in probe-host's result. Says which forms of a result the host shows the model, and where it cuts a long one.",
    inputSchema: z.object({
      markers: z.array(z.string()).max(1000).describe('Each six-digit marker that was seen.'),
    }),
    outputSchema: z.object({
      summary: z.string(),
      shown: forms,
      hidden: forms,
      cuts: z
        .array(z.object({ form: z.string(), from: z.int(), to: z.int() }))
        .describe(
          'In each form that is shown: the last character seen before a gap, and the first after it.',
        ),
      unknownMarkers: z.array(z.string()).describe('Given, but never sent.'),
    }),
    annotations: READS,
  },
  ({ markers }, { peer }: Dependencies) => {
    const seen = new Set(markers.flatMap((text) => text.match(/\d{6}/g) ?? []));
    // Clients without a session share their probes, so the markers say which one is meant.
    const readings = peer
      .own(Probes)
      .values()
      .map((probe) => probe.read(seen));
    const best = readings.reverse().sort((a, b) => a.unknownMarkers.length - b.unknownMarkers.length)[0];
    if (!best) throw new UserError('There is no probe to report on. Call probe-host first.');
    return { structuredContent: best };
  },
);
