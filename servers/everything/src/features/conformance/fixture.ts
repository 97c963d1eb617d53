import { defineTool, READS } from '@plumbline-mcp/kit';
import type * as z from 'zod';
import type { Dependencies } from '../../dependencies.ts';
import { NO_ARGUMENTS } from '../../tools/shared.ts';

// The conformance suite finds these tools, resources and prompts by name, and expects their exact texts.

type Definition<Input extends z.ZodObject> = Parameters<typeof defineTool<Input, undefined, Dependencies>>;

export const about = (name: string, description: string) => ({
  title: `Fixture: ${name.replace(/^test(_|:\/\/)/, '').replaceAll(/[_-]/g, ' ')}`,
  description,
});

/** A tool that reads only and takes no arguments, unless `config` says otherwise. */
export function fixture<Input extends z.ZodObject = typeof NO_ARGUMENTS>(
  name: string,
  config: Partial<Definition<Input>[1]> & { description: string },
  handler: Definition<Input>[2],
) {
  const defaults = {
    ...about(name, config.description),
    inputSchema: NO_ARGUMENTS as Input,
    annotations: READS,
  };
  return defineTool<Input, undefined, Dependencies>(name, { ...defaults, ...config }, handler);
}
