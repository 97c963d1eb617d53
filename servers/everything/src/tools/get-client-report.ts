import { defineTool, READS } from '@plumbline-mcp/kit';
import type { Dependencies } from '../dependencies.ts';
import { fitReport, reportSchema } from '../report/format.ts';
import { NO_ARGUMENTS } from './shared.ts';

export const getClientReport = defineTool(
  'get-client-report',
  {
    title: 'Report on this client',
    description:
      'Says which features this client has declared and used so far, and each rule of the specification that it broke, with a link to the section.',
    inputSchema: NO_ARGUMENTS,
    outputSchema: reportSchema,
    annotations: READS,
  },
  (_args, { report }: Dependencies, ctx) => fitReport(report(ctx.request), ctx.budget),
);
