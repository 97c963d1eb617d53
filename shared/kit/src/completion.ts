import type { CompleteResult, Server } from '@modelcontextprotocol/server';
import type { CallContext } from './calls/context.ts';
import { runCall, withProtocolErrors } from './calls/run.ts';
import type { Connection } from './connection.ts';
import { excerpt, UserError } from './errors.ts';

/** The protocol's limit on one answer. */
const MAX_VALUES = 100;

/** Suggests values for what the user has typed. `ctx.arguments` holds the fields already filled in. */
export type Completer<Dependencies> = (
  typed: string,
  dependencies: Dependencies,
  ctx: CallContext & { arguments: Record<string, string> },
) => string[] | Promise<string[]>;

/** The second half says nothing new, but lets the compiler infer the dependencies from a completer. */
export type Completers<Name extends string, Dependencies> = { [Key in Name]?: Completer<Dependencies> } & {
  [name: string]: Completer<Dependencies> | undefined;
};

export function serveCompletion<Dependencies>(server: Server, connection: Connection<Dependencies>): void {
  const { definition, log } = connection.service;

  server.setRequestHandler('completion/complete', ({ params: { ref, argument, context } }, request) =>
    withProtocolErrors(log, request, async (): Promise<CompleteResult> => {
      const name = ref.type === 'ref/prompt' ? ref.name : ref.uri;
      const owner =
        ref.type === 'ref/prompt'
          ? definition.prompts?.find((prompt) => prompt.name === name)
          : definition.resources?.find((resource) => resource.uri === name);
      if (!owner)
        throw new UserError(`${excerpt(name)} is not a prompt or a resource template of this server.`);
      const completers: Completers<string, Dependencies> = owner.complete ?? {};
      const complete = Object.hasOwn(completers, argument.name) ? completers[argument.name] : undefined;
      const values = (await runCall(connection, request, { name }, (dependencies, ctx) =>
        complete
          ? complete(argument.value, dependencies, { ...ctx, arguments: context?.arguments ?? {} })
          : [],
      )) as string[];
      const total = values.length;
      return { completion: { values: values.slice(0, MAX_VALUES), total, hasMore: total > MAX_VALUES } };
    }),
  );
}
