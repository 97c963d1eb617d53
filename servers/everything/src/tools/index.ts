import { echo } from './echo.ts';
import { echoHeaders } from './echo-headers.ts';
import { getAnnotatedMessage } from './get-annotated-message.ts';
import { getEnv } from './get-env.ts';
import { getResourceLinks } from './get-resource-links.ts';
import { getResourceReference } from './get-resource-reference.ts';
import { getRootsList } from './get-roots-list.ts';
import { getStructuredContent } from './get-structured-content.ts';
import { getSum } from './get-sum.ts';
import { getTinyAudio } from './get-tiny-audio.ts';
import { getTinyImage } from './get-tiny-image.ts';
import { gzipFileAsResource } from './gzip-file-as-resource.ts';
import { toggleSimulatedLogging } from './toggle-simulated-logging.ts';
import { toggleSubscriberUpdates } from './toggle-subscriber-updates.ts';
import { triggerElicitationRequest } from './trigger-elicitation-request.ts';
import { triggerListChange } from './trigger-list-change.ts';
import { triggerLogMessages } from './trigger-log-messages.ts';
import { triggerLongRunningOperation } from './trigger-long-running-operation.ts';
import { triggerMultiRoundInput } from './trigger-multi-round-input.ts';
import { triggerPing } from './trigger-ping.ts';
import { triggerResourceUpdate } from './trigger-resource-update.ts';
import { triggerSamplingRequest } from './trigger-sampling-request.ts';
import { triggerSamplingWithTools } from './trigger-sampling-with-tools.ts';
import { triggerStreamResumption } from './trigger-stream-resumption.ts';
import { triggerUrlElicitation } from './trigger-url-elicitation.ts';

export const tools = [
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
  getTinyAudio,
  echoHeaders,
  triggerLogMessages,
  triggerResourceUpdate,
  triggerListChange,
  triggerPing,
  triggerStreamResumption,
  triggerSamplingWithTools,
  triggerMultiRoundInput,
];
