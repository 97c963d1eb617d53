// https://modelcontextprotocol.io/specification/2026-07-28/server/utilities/completion
import type { Server } from '@modelcontextprotocol/server';
import { runCall, withProtocolErrors } from '../calls/run.ts';
import type { ClientInfo } from '../calls/runtime.ts';
import { UserError } from '../common/errors.ts';
import { excerpt } from '../common/wording.ts';
import type { CallContext, Completer } from '../definitions/context.ts';

/** The protocol's limit on one answer. */
const MAX_VALUES = 100;

export function serveCompletion<Dependencies>(server: Server, client: ClientInfo<Dependencies>): void {
  const { prompts, resources } = client.service.definition;

  server.setRequestHandler('completion/complete', ({ params: { ref, argument, context } }, request) =>
    withProtocolErrors(client.service.log, request, async () => {
      const [name, owner] =
        ref.type === 'ref/prompt'
          ? [ref.name, prompts?.find(({ name }) => name === ref.name)]
          : [ref.uri, resources?.find(({ uri }) => uri === ref.uri)];
      if (!owner) throw new UserError(`${excerpt(name)} is not a prompt or a resource template here.`);
      const filledIn = context?.arguments ?? {};
      const completers = new Map(Object.entries<Completer<Dependencies> | undefined>(owner.complete ?? {}));
      const complete = (dependencies: Dependencies, ctx: CallContext) =>
        completers.get(argument.name)?.(argument.value, dependencies, { ...ctx, arguments: filledIn }) ?? [];
      const values = (await runCall(client, request, { name }, complete)) as string[];
      const total = values.length;
      return { completion: { values: values.slice(0, MAX_VALUES), total, hasMore: total > MAX_VALUES } };
    }),
  );
}
