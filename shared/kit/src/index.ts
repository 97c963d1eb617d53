export type { CallContext, Caller, FormAnswer } from './calls/context.ts';
export type { Completer } from './completion.ts';
export type { Era } from './connection.ts';
export { errorCode, excerpt, messageOf, sliceWhole, UsageError, UserError } from './errors.ts';
export {
  formatOptions,
  formatRows,
  type Option,
  type Options,
  type OptionValues,
  parseOptions,
  unexpandedVariable,
} from './launch/options.ts';
export type { Command, Launch, Opened, Program } from './launch/program.ts';
export { runServer } from './launch/run-server.ts';
export type { Settings } from './launch/settings.ts';
export { type Log, logFault } from './log.ts';
export { confine, defaultRootsMode, ROOTS_OPTION, type RootsMode, toDirectory } from './paths/confinement.ts';
export { realPathOf } from './paths/real-path.ts';
export { type Access, type Directory, type Rule, type SafePath, Sandbox } from './paths/sandbox.ts';
export { isInside, toAbsolute } from './paths/spelling.ts';
export { userDirectory } from './paths/user-directory.ts';
export { definePrompt, type Prompt } from './prompts/define.ts';
export { Queues } from './queues.ts';
export { defineResource, type Resource, type ResourceBody, type StopWatching } from './resources/define.ts';
export { type Budget, createBudget, cutAtLine, fits, MAX_MESSAGE_BYTES, without } from './results/budget.ts';
export { textBlock, userMessage } from './results/content.ts';
export { prettyJson } from './results/overflow.ts';
export { decodeCursor, encodeCursor, type Page, partialNotice, takePage } from './results/paging.ts';
export type { DependenciesFor, ServerDefinition } from './service.ts';
export { sha256 } from './sha256.ts';
export { ADDS, DESTROYS, defineTool, READS, type Tool, type ToolResult } from './tools/define.ts';
export { counted, listSome, MAX_NAMED } from './wording.ts';
