import type { Tool as ListedTool } from '@modelcontextprotocol/server';
import { excerpt, UsageError } from '../errors.ts';
import type { Tool } from './define.ts';
import { type PortableSchema, toPortableSchema } from './portable-schema.ts';

export interface ToolFilter {
  readOnly: boolean;
  /** From `--tools`; undefined offers them all. */
  tools: string[] | undefined;
}

/** The tools that the operator's flags leave on. Each one's JSON schemas are built once, on first use. */
export class Toolbox<Dependencies> {
  readonly #all: readonly Tool<Dependencies>[];
  readonly #filter: ToolFilter;
  readonly #listings = new WeakMap<Tool<Dependencies>, ListedTool>();

  constructor(all: readonly Tool<Dependencies>[], filter: ToolFilter) {
    this.#all = all;
    this.#filter = filter;
    const unknown = filter.tools?.find((name) => !this.find(name));
    if (unknown !== undefined) {
      const names = all.map((tool) => tool.name).join(', ');
      throw new UsageError(`--tools names "${excerpt(unknown)}", which is not one of ${names}.`);
    }
  }

  get offered(): Tool<Dependencies>[] {
    return this.#all.filter((tool) => !this.flagAgainst(tool));
  }

  find(name: string): Tool<Dependencies> | undefined {
    return this.#all.find((tool) => tool.name === name);
  }

  /** The flag that switches `tool` off, if one does. */
  flagAgainst(tool: Tool<Dependencies>): string | undefined {
    if (this.#filter.readOnly && !tool.annotations.readOnlyHint) return '--read-only';
    return this.#filter.tools?.includes(tool.name) === false ? '--tools' : undefined;
  }

  listingOf(tool: Tool<Dependencies>): ListedTool {
    const listing = this.#listings.get(tool) ?? describe(tool);
    this.#listings.set(tool, listing);
    return listing;
  }

  inputSchemaOf(tool: Tool<Dependencies>): PortableSchema {
    return this.listingOf(tool).inputSchema as PortableSchema;
  }
}

function describe<Dependencies>(tool: Tool<Dependencies>): ListedTool {
  const { name, title, description, annotations, icons, listing } = tool;
  const inputSchema = listing?.inputSchema ?? toPortableSchema(tool.inputSchema, 'input', name);
  const outputSchema =
    listing?.outputSchema ?? (tool.outputSchema && toPortableSchema(tool.outputSchema, 'output', name));
  return {
    name,
    title,
    description,
    inputSchema,
    outputSchema,
    annotations,
    icons,
    ...listing,
  } as ListedTool;
}
