// The folders import one way, each only from those above it:
//   common       errors, logging, flags and other small parts
//   results      budgets, cursors and the pager
//   definitions  what a server defines: tools, resources and prompts
//   calls        running one call
//   protocol     one client's connection, and a handler for each protocol method
//   stdio, http  the transports
//   paths        keeping file access within allowed directories
//   launch       the command line and the process
export { uptimeMs } from './common/clock.ts';
export { errorCode, messageOf, UsageError, UserError } from './common/errors.ts';
export { orUndefined, prettyJson } from './common/json.ts';
export { type Log, logFault } from './common/log.ts';
export { type Options, unexpandedVariable } from './common/options.ts';
export { Pace } from './common/pace.ts';
export { Queues } from './common/queues.ts';
export { type Draft, draftFile, flush, replaceFile } from './common/replace-file.ts';
export { sha256 } from './common/sha256.ts';
export { decodeText, NON_ASCII_SEQUENCE, utf16OrderOf } from './common/text.ts';
export { counted, excerpt, listSome, MAX_NAMED, sliceWhole } from './common/wording.ts';
export { WorkerPool } from './common/worker-pool.ts';
export type { CallContext, Caller, Completer, Era, FormAnswer } from './definitions/context.ts';
export { definePrompt, type Prompt } from './definitions/prompt.ts';
export type { Resource, ResourceBody, StopWatching } from './definitions/resource.ts';
export { defineResource } from './definitions/resource.ts';
export type { DependenciesFor, ServerDefinition } from './definitions/server.ts';
export {
  ADDS,
  DESTROYS,
  defineTool,
  READS,
  type Tool,
  type ToolConfig,
  type ToolResult,
} from './definitions/tool.ts';
export { defineFeature, type Feature, type Launch, openFeatures, withFeatures } from './launch/features.ts';
export type { Opened } from './launch/program.ts';
export { runServer } from './launch/run-server.ts';
export type { Settings } from './launch/settings.ts';
export { isInside, toAbsolute } from './paths/absolute.ts';
export { confine, defaultRootsMode, ROOTS_OPTION, type RootsMode, toDirectory } from './paths/confinement.ts';
export { foldName, heldFileAdvice, isOnlyInCloud, withSlashes } from './paths/platform.ts';
export { mayBeInside, realPathOf } from './paths/real-path.ts';
export {
  type Access,
  type Directory,
  OutsideSandboxError,
  type Rule,
  type SafePath,
  Sandbox,
} from './paths/sandbox.ts';
export { holderOfKey, holdsPrivateKey, isSecret } from './paths/secrets.ts';
export { confirmStartupChange, STARTUP_FILES_OPTION, StartupFiles } from './paths/startup-files.ts';
export type { Budget, Sizable } from './results/budget.ts';
export { createBudget, cutAtLine, fits, MAX_MESSAGE_BYTES, remainingBudget } from './results/budget.ts';
export { textBlock, userMessage } from './results/content.ts';
export { decodeCursor, encodeCursor } from './results/cursors.ts';
export type { Host } from './results/hosts.ts';
export { asPage, fitResult, type Page, paginate, partialNotice } from './results/pager.ts';
