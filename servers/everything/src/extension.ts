import type { Extension } from '@plumbline-mcp/kit/extend';
import type { Dependencies } from './dependencies.ts';
import { serveLoopCursor } from './faults/replies.ts';
import { serveAddedEntries, serveListCacheHints } from './protocol/lists.ts';
import { followRoots } from './protocol/roots.ts';
import { serveSkills } from './protocol/skills.ts';
import { serveCoreTasks, TASKS_REVISION } from './tasks/core-2025.ts';
import { serveTasksExtension } from './tasks/extension-2026.ts';
import { HttpTap } from './wire/http.ts';
import { tapLines } from './wire/lines.ts';
import { asLine } from './wire/outlet.ts';
import type { Wire } from './wire/wire.ts';

interface ExtensionSettings {
  revision: string | undefined;
  listTtlMs: number | undefined;
  maxSessions: number;
}

/** All that this server does below the level of tools, resources and prompts. */
export function createExtension(wire: Wire, settings: ExtensionSettings): Extension<Dependencies> {
  const { revision, listTtlMs, maxSessions } = settings;
  const { peers } = wire;
  const http = new HttpTap(wire, maxSessions);

  return {
    revision,

    onConnect(connection) {
      const leave = peers.join(connection);
      return () => {
        leave();
        if (connection.id !== undefined) wire.conversations.sessionEnded(connection.id);
      };
    },

    onServer(server, connection) {
      const peer = peers.of(connection);
      if (connection.era === 'modern') {
        serveTasksExtension(server, connection, peer);
        serveSkills(server);
        if (listTtlMs) serveListCacheHints(server, listTtlMs);
      } else {
        if ((revision ?? TASKS_REVISION) === TASKS_REVISION) serveCoreTasks(server, connection, peer);
        followRoots(server, peer);
      }
      // A connection that lasts may yet begin the check, which has this fault.
      if (connection.id !== undefined || !wire.plan.isEmpty) serveLoopCursor(server);
      serveAddedEntries(server, connection, peer);
    },

    wrapStdio(streams) {
      // With its output gone, the server has nobody to serve, and ends as it does at the end of input.
      const drop = (): void => {
        streams.output.end();
        tapped.output.destroy(new Error('The stream was dropped'));
      };
      const tapped = tapLines(wire, { transport: 'stdio', id: 'stdio' }, streams, {
        frame: asLine,
        drop,
      });
      return tapped;
    },

    wrapHttp: (exchange, next, service) => http.handle(exchange, next, service),
  };
}
