import type { Icon, ServerCapabilities } from '@modelcontextprotocol/server';
import type { Caller } from './context.ts';
import type { Prompt } from './prompt.ts';
import type { Resource } from './resource.ts';
import type { Tool } from './tool.ts';

/** What a server offers. One definition serves every protocol revision on every transport. */
export interface ServerDefinition<Dependencies> {
  name: string;
  title: string;
  version: string;
  /** Up to 2,048 characters, essentials first. */
  instructions: string;
  tools: readonly Tool<Dependencies>[];
  resources?: readonly Resource<Dependencies>[];
  prompts?: readonly Prompt<Dependencies>[];
  icons?: Icon[];
  /** Merged into the capabilities that follow from the lists above. */
  capabilities?: ServerCapabilities;
  /** Words from the options of the command or API behind the tools. A changing tool refuses an unknown argument with one. */
  optionWords?: readonly string[];
  /** Words for what the tools are asked about. A reading tool refuses an unknown argument with one, rather than answer for a default. */
  subjectWords?: readonly string[];
}

/** Runs before each tool, resource, prompt and completion, so it is the one place to confine a caller. */
export type DependenciesFor<Dependencies> = (caller: Caller) => Dependencies | Promise<Dependencies>;
