import { echo } from './echo.ts';
import { echoHeaders } from './echo-headers.ts';
import { getAnnotatedMessage } from './get-annotated-message.ts';
import { getClientReport } from './get-client-report.ts';
import { getEnv } from './get-env.ts';
import { getResourceLinks } from './get-resource-links.ts';
import { getResourceReference } from './get-resource-reference.ts';
import { getRootsList } from './get-roots-list.ts';
import { getStructuredContent } from './get-structured-content.ts';
import { getSum } from './get-sum.ts';
import { getTinyAudio } from './get-tiny-audio.ts';
import { getTinyImage } from './get-tiny-image.ts';
import { gzipFileAsResource } from './gzip-file-as-resource.ts';
import { nextCheckStep } from './next-check-step.ts';
import { probeHost } from './probe-host.ts';
import { reportProbe } from './report-probe.ts';
import { runCheckStep } from './run-check-step.ts';
import { showApp } from './show-app.ts';
import { simulateResearchQuery } from './simulate-research-query.ts';
import { toggleSimulatedLogging } from './toggle-simulated-logging.ts';
import { toggleSubscriberUpdates } from './toggle-subscriber-updates.ts';
import { triggerElicitationRequest } from './trigger-elicitation-request.ts';
import { triggerElicitationRequestAsync } from './trigger-elicitation-request-async.ts';
import { triggerListChange } from './trigger-list-change.ts';
import { triggerLogMessages } from './trigger-log-messages.ts';
import { triggerLongRunningOperation } from './trigger-long-running-operation.ts';
import { triggerMultiRoundInput } from './trigger-multi-round-input.ts';
import { triggerPing } from './trigger-ping.ts';
import { triggerResourceUpdate } from './trigger-resource-update.ts';
import { triggerSamplingRequest } from './trigger-sampling-request.ts';
import { triggerSamplingRequestAsync } from './trigger-sampling-request-async.ts';
import { triggerSamplingWithTools } from './trigger-sampling-with-tools.ts';
import { triggerStreamResumption } from './trigger-stream-resumption.ts';
import { triggerUrlElicitation } from './trigger-url-elicitation.ts';

export const tools = [
  // First, for a client that reads only the first page.
  nextCheckStep,
  runCheckStep,
  probeHost,
  reportProbe,
  getClientReport,
  echo,
  getAnnotatedMessage,
  getEnv,
  getResourceLinks,
  getResourceReference,
  getStructuredContent,
  getSum,
  getTinyImage,
  gzipFileAsResource,
  toggleSimulatedLogging,
  toggleSubscriberUpdates,
  triggerLongRunningOperation,
  getRootsList,
  triggerElicitationRequest,
  triggerUrlElicitation,
  triggerSamplingRequest,
  simulateResearchQuery,
  triggerSamplingRequestAsync,
  triggerElicitationRequestAsync,
  getTinyAudio,
  showApp,
  echoHeaders,
  triggerLogMessages,
  triggerResourceUpdate,
  triggerListChange,
  triggerPing,
  triggerStreamResumption,
  triggerSamplingWithTools,
  triggerMultiRoundInput,
];
