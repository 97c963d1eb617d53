import { defineFeature } from '@plumbline-mcp/kit';
import { subscribable } from '../../resources.ts';
import { getClientReport } from './get-client-report.ts';
import { nextCheckStep } from './next-check-step.ts';
import { checkClient, reportOn } from './offers.ts';
import { OPTIONS, openReport } from './open.ts';
import { probeHost } from './probe-host.ts';
import { removeReportsAfterMisuse } from './report-paths.ts';
import { reportProbe } from './report-probe.ts';
import { runCheckStep } from './run-check-step.ts';

process.once('exit', removeReportsAfterMisuse);

export const report = defineFeature({
  needs: ['tasks', 'conformance', 'faults'],
  instructions:
    'next-check-step takes this client through a check, and probe-host finds what of a result reaches the model. get-client-report says what this client declared, used and did wrong.',
  // First, for a client that reads only the first page.
  leadingTools: [nextCheckStep, runCheckStep, probeHost, reportProbe, getClientReport],
  resources: [reportOn('client', 'Report on this client'), reportOn('all', 'Report on every client')].map(
    subscribable,
  ),
  prompts: [checkClient],
  options: OPTIONS,
  examples: [
    'check --report check.json -- python client.py {url}',
    'streamableHttp --report client.json --record wire.jsonl',
  ],
  commands: {
    check: {
      positionals: '[-- CLIENT...]',
      description:
        'Run a client, or wait for one, and score it. In CLIENT, {url}, {command} and {prompt} are filled in.',
      isHttp: true,
      run: async (launch) => (await import('./check/start.ts')).check(launch),
    },
    relay: {
      positionals: 'PORT',
      description: 'Join stdio to a running check. This is what {command} stands for.',
      run: async ({ positionals }) => (await import('./check/relay.ts')).relay(positionals),
    },
  },
  open: openReport,
});
