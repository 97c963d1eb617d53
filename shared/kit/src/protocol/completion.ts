// https://modelcontextprotocol.io/specification/2026-07-28/server/utilities/completion
import type { Server } from '@modelcontextprotocol/server';
import { runCall, withProtocolErrors } from '../calls/run.ts';
import type { ClientInfo } from '../calls/runtime.ts';
import { UserError } from '../common/errors.ts';
import { excerpt } from '../common/wording.ts';
import type { Completer } from '../definitions/context.ts';

/** The protocol's limit on one answer. */
const MAX_VALUES = 100;

export function serveCompletion<Dependencies>(server: Server, client: ClientInfo<Dependencies>): void {
  const { prompts, resources } = client.service.definition;

  server.setRequestHandler('completion/complete', ({ params: { ref, argument, context } }, request) =>
    withProtocolErrors(client.service.log, request, async () => {
      const isPrompt = ref.type === 'ref/prompt';
      const name = isPrompt ? ref.name : ref.uri;
      const owner = isPrompt
        ? prompts?.find((one) => one.name === name)
        : resources?.find(({ uri }) => uri === name);
      if (!owner)
        throw new UserError(`${excerpt(name)} is not a prompt or a resource template of this server.`);
      const complete = Object.entries<Completer<Dependencies> | undefined>(owner.complete ?? {}).find(
        ([key]) => key === argument.name,
      )?.[1];
      const values = (await runCall(
        client,
        request,
        { name },
        (dependencies, ctx) =>
          complete?.(argument.value, dependencies, { ...ctx, arguments: context?.arguments ?? {} }) ?? [],
      )) as string[];
      const total = values.length;
      return { completion: { values: values.slice(0, MAX_VALUES), total, hasMore: total > MAX_VALUES } };
    }),
  );
}
