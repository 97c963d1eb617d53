import { App } from '@modelcontextprotocol/ext-apps';
import { SCENE_KEY, type Scene } from '../scene.ts';
import type { Memory } from './memory.ts';
import type { Viewer } from './viewer.ts';

type ToolResult = Awaited<ReturnType<App['callServerTool']>>;
type HostedScene = Scene & { canDelete: boolean };

interface OpenedNodes {
  entities: { observations: string[]; observationTimes?: { updatedAt: string }[] }[];
  relations: unknown[];
  nextCursor?: string;
}

const MAX_PAGES_OF_FACTS = 5;

/** Runs the viewer as an MCP App. All that it reads and changes goes through the server's own tools. */
export function connectToHost(viewer: Viewer): void {
  const app = new App({ name: 'Memory graph', version: '1' });
  app.addEventListener('hostcontextchanged', ({ theme }) => theme && viewer.setTheme(theme));
  app.addEventListener('toolcancelled', () => viewer.report(new Error('The call was cancelled.')));
  app.addEventListener('toolresult', (result) => {
    const canDelete = Boolean((result._meta?.[SCENE_KEY] as HostedScene | undefined)?.canDelete);
    viewer.open(hostedMemory(app, canDelete), async () => sceneIn(succeeded(result)));
  });
  app.connect().then(
    () => {
      const theme = app.getHostContext()?.theme;
      if (theme) viewer.setTheme(theme);
    },
    (error) => viewer.report(error),
  );
}

function hostedMemory(app: App, canDelete: boolean): Memory {
  const call = async (name: string, args: object) =>
    succeeded(await app.callServerTool({ name, arguments: { ...args } }));

  async function deleteFact(entityName: string, text: string): Promise<void> {
    const result = await call('delete_observations', { deletions: [{ entityName, observations: [text] }] });
    const { deleted, message } = result.structuredContent as { deleted: number; message: string };
    if (deleted === 0) throw new Error(message);
  }

  return {
    scene: async (request) => sceneIn(await call('show_graph', request)),
    deleteFact: canDelete ? deleteFact : undefined,
    async facts(name) {
      const facts = [];
      let cursor: string | undefined;
      for (let pages = 0; pages < MAX_PAGES_OF_FACTS; pages++) {
        const page = (await call('open_nodes', { names: [name], timestamps: true, cursor }))
          .structuredContent as OpenedNodes;
        for (const { observations, observationTimes } of page.entities) {
          facts.push(
            ...observations.map((text, index) => ({
              text,
              date: observationTimes?.[index]?.updatedAt ?? '',
            })),
          );
        }
        cursor = page.nextCursor;
        // Relations come after the last fact.
        if (!cursor || page.relations.length > 0) return { facts, isPartial: false };
      }
      return { facts, isPartial: true };
    },
  };
}

function succeeded(result: ToolResult): ToolResult {
  const [first] = result.content ?? [];
  if (result.isError) throw new Error(first?.type === 'text' ? first.text : 'The server refused.');
  return result;
}

function sceneIn(result: ToolResult): Scene {
  const scene = result._meta?.[SCENE_KEY];
  if (scene) return scene as Scene;
  throw new Error('This host did not pass the graph on to the page.');
}
