import type { Tool as ListedTool } from '@modelcontextprotocol/server';
import { UsageError } from '../common/errors.ts';
import { excerpt } from '../common/wording.ts';
import { toJsonSchema } from '../definitions/json-schema.ts';
import type { Tool } from '../definitions/tool.ts';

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
    if (unknown === undefined) return;
    throw new UsageError(
      `--tools names "${excerpt(unknown)}", which is not one of ${all.map(({ name }) => name).join(', ')}.`,
    );
  }

  get offered(): Tool<Dependencies>[] {
    return this.#all.filter((tool) => !this.disabledBy(tool));
  }

  find(name: string): Tool<Dependencies> | undefined {
    return this.#all.find((tool) => tool.name === name);
  }

  /** The flag that switches `tool` off, if one does. */
  disabledBy(tool: Tool<Dependencies>): string | undefined {
    if (this.#filter.readOnly && !tool.annotations.readOnlyHint) return '--read-only';
    return this.#filter.tools?.includes(tool.name) === false ? '--tools' : undefined;
  }

  /** The tool's entry in `tools/list`. */
  listingOf(tool: Tool<Dependencies>): ListedTool {
    const listing = this.#listings.get(tool) ?? describeTool(tool);
    this.#listings.set(tool, listing);
    return listing;
  }
}

/** `warn` gets the path of each part of a schema that is not portable. */
export function describeTool<Dependencies>(
  tool: Tool<Dependencies>,
  warn?: (path: string) => void,
): ListedTool {
  const { name, title, description, annotations, icons, listing, outputSchema: output } = tool;
  const inputSchema = listing?.inputSchema ?? toJsonSchema(tool.inputSchema, name, warn);
  const outputSchema = listing?.outputSchema ?? (output && toJsonSchema(output, `${name}'s result`, warn));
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
