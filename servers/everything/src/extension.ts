import type { Extension } from '@plumbline-mcp/kit/extend';
import type { Dependencies } from './dependencies.ts';
import { serveAddedEntries, serveListCacheHints } from './protocol/lists.ts';
import { followRoots } from './protocol/roots.ts';
import { tapHttp } from './wire/http.ts';
import { tapLines } from './wire/lines.ts';
import { asLine } from './wire/outlet.ts';
import type { Wire } from './wire/tap.ts';

interface ExtensionSettings {
  revision: string | undefined;
  listTtlMs: number | undefined;
  maxSessions: number;
}

/** All that this server does below the level of tools, resources and prompts. */
export function createExtension(wire: Wire, settings: ExtensionSettings): Extension<Dependencies> {
  const { revision, listTtlMs, maxSessions } = settings;
  const { peers } = wire;

  return {
    revision,

    onConnect(connection) {
      const leave = peers.join(connection);
      return () => {
        leave();
        for (const tap of wire.taps) if (connection.id !== undefined) tap.onSessionEnd?.(connection.id);
      };
    },

    onServer(server, connection) {
      const peer = peers.of(connection);
      if (connection.era === 'legacy') followRoots(server, peer);
      else if (listTtlMs) serveListCacheHints(server, listTtlMs);
      for (const tap of wire.taps) tap.onServer?.(server, connection, peer);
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

    wrapHttp: tapHttp(wire, maxSessions),
  };
}
