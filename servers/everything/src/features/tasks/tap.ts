import type { Peers } from '../../protocol/peer.ts';
import type { Tap } from '../../wire/tap.ts';
import { serveCoreTasks, TASKS_REVISION } from './core-2025.ts';
import { serveTasksExtension } from './extension-2026.ts';
import { asksForTasks, listenOverHttp, TaskListens } from './notifications.ts';
import { tasksOf } from './support.ts';

/** Serves tasks in both eras, and their notifications on the listen streams of 2026. */
export const taskTap = (peers: Peers): Tap => ({
  onServer(server, connection, peer) {
    if (connection.era === 'modern') serveTasksExtension(server, connection, peer);
    else if ((connection.service.extension.revision ?? TASKS_REVISION) === TASKS_REVISION)
      serveCoreTasks(server, connection, peer);
  },

  onLines({ id, outlet }) {
    const listens = new TaskListens(
      () => tasksOf(peers.of({ id })),
      (text) => void outlet.send(text),
    );
    return {
      fromClient: (_text, message) => listens.fromClient(message),
      send: (text) => (listens.intercepts(text) ? Promise.resolve() : undefined),
    };
  },

  onHttp: ({ exchange: { path, subject }, request }) => ({
    async answer(next) {
      const answer = await next();
      if (!answer || path !== '/mcp' || !request || !asksForTasks(request)) return answer;
      return listenOverHttp(request, tasksOf(peers.of({ id: undefined, subject })), answer);
    },
  }),
});
