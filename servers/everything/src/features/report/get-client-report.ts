import { defineTool, READS } from '@plumbline-mcp/kit';
import { NO_ARGUMENTS } from '../../tools/shared.ts';
import { fitReport, reportSchema } from './format.ts';
import type { ReportDependencies } from './open.ts';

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
  (_args, { conversations, conversationOf }: ReportDependencies, ctx) =>
    fitReport(conversations.report([conversationOf(ctx)]), ctx.budget),
);
