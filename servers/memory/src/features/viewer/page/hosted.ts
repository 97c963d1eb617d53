import { App } from '@modelcontextprotocol/ext-apps';
import type { Relation } from '../../../domain/model.ts';
import { SCENE_KEY, type Scene, type SceneRequest } from '../scene.ts';
import type { Corrections, EntityDetails, Memory, Undo } from './memory.ts';
import type { Viewer } from './viewer.ts';

type ToolResult = Awaited<ReturnType<App['callServerTool']>>;
type Call = (name: string, args: object) => Promise<ToolResult>;
type HostedScene = Scene & { request?: SceneRequest; tools?: string[]; revision?: number };

interface OpenedNodes {
  entities: {
    entityType: string;
    observations: string[];
    observationTimes?: { createdAt: string; updatedAt: string }[];
    lastObservationCut?: true;
  }[];
  relations: Relation[];
  nextCursor?: string;
}

const MAX_PAGES = 50;
const TOLD_CHANGES = 3;

/** Runs the viewer as an MCP App. All that it reads and changes goes through the server's own tools. */
export function connectToHost(viewer: Viewer): void {
  const app = new App({ name: 'Memory graph', version: '1' });
  const call: Call = async (name, args) =>
    succeeded(await app.callServerTool({ name, arguments: { ...args } }));
  let input: SceneRequest = {};
  app.addEventListener('hostcontextchanged', ({ theme }) => theme && viewer.setTheme(theme));
  app.addEventListener('toolcancelled', () => viewer.report(new Error('The call was cancelled.')));
  app.addEventListener('toolinput', (given) => {
    input = given.arguments ?? {};
  });
  app.addEventListener('toolresult', (result) => {
    const shown = result._meta?.[SCENE_KEY] as HostedScene | undefined;
    viewer.open(hostedMemory(call), shown?.request ?? input, shown);
  });
  app.connect().then(
    () => {
      const theme = app.getHostContext()?.theme;
      if (theme) viewer.setTheme(theme);
    },
    (error) => viewer.report(error),
  );
}

function hostedMemory(call: Call): Memory {
  let last: HostedScene | undefined;
  // Nothing is offered until the server has answered, since it may have become read-only.
  const memory: Memory = {
    async scene(request) {
      const scene = sceneIn(await call('show_graph', request));
      memory.corrections = correctionsWith(call, scene.tools ?? []);
      last = scene;
      return scene;
    },
    async news() {
      const { tools = [], revision = 0 } = last ?? {};
      if (!tools.includes('list_changes')) return undefined;
      const { changes } = (await call('list_changes', { limit: TOLD_CHANGES })).structuredContent as {
        changes: { changeId: number; action: string; details: string[] }[];
      };
      const newer = changes.filter(({ changeId }) => changeId > revision);
      const told = newer.flatMap(({ action, details }) => (details.length > 0 ? details : action));
      return told.slice(0, TOLD_CHANGES).join('; ') + (told.length > TOLD_CHANGES ? '; and more' : '');
    },
    entity: (name) => readEntity(call, name),
    corrections: {},
  };
  return memory;
}

async function readEntity(call: Call, name: string): Promise<EntityDetails | undefined> {
  const details: EntityDetails = { name, entityType: '', facts: [], relations: [], isPartial: true };
  let cursor: string | undefined;
  let wasCut = false;
  for (let pages = 0; pages < MAX_PAGES && details.isPartial; pages++) {
    const page = (await call('open_nodes', { names: [name], timestamps: true, cursor }))
      .structuredContent as OpenedNodes;
    if (pages === 0 && page.entities.length === 0) return undefined;
    for (const { entityType, observations, observationTimes, lastObservationCut } of page.entities) {
      details.entityType = entityType;
      for (const [index, text] of observations.entries()) {
        const start = wasCut && index === 0 ? (details.facts.pop()?.text ?? '') : '';
        const { createdAt: since = '', updatedAt: date = '' } = observationTimes?.[index] ?? {};
        details.facts.push({ text: start + text, date, since });
      }
      wasCut = lastObservationCut === true;
    }
    details.relations.push(
      ...page.relations.map(({ from, to, relationType }) => ({ from, to, relationType })),
    );
    cursor = page.nextCursor;
    details.isPartial = cursor !== undefined;
  }
  return details;
}

function correctionsWith(call: Call, tools: string[]): Memory['corrections'] {
  const ifOffered = <Work>(tool: string, work: Work): Work | undefined =>
    tools.includes(tool) ? work : undefined;
  const change = async (tool: string, args: object): Promise<{ message: string; undo: Undo }> => {
    const { changeId, message = '' } = (await call(tool, args)).structuredContent as {
      changeId?: number;
      message?: string;
    };
    if (changeId === undefined) throw new Error(message || 'Nothing was changed.');
    return { message, undo: ifOffered('restore', () => call('restore', { changeId })) };
  };
  const remove = async (tool: string, args: object): Promise<Undo> => (await change(tool, args)).undo;
  const all: Corrections = {
    async addFact(entityName, text) {
      await call('add_observations', { observations: [{ entityName, contents: [text] }] });
      return undefined;
    },
    deleteFact: (entityName, text) =>
      remove('delete_observations', { deletions: [{ entityName, observations: [text] }] }),
    removeRelation: (relation) => remove('delete_relations', { relations: [relation] }),
    removeEntity: (name) => remove('delete_entities', { entityNames: [name] }),
    async rewordFact(entityName, oldText, newText) {
      const { message, undo } = await change('replace_observation', { entityName, oldText, newText });
      // Reworded to a fact that was there already, the old one was only deleted.
      if (message.includes('already had')) return undo;
      // Rewording it back would date it today, and keep the mistake as a past fact.
      const deletions = [{ entityName, observations: [newText] }];
      return (
        undo && ifOffered('delete_observations', () => call('delete_observations', { deletions }).then(undo))
      );
    },
    async renameEntity(name, newName) {
      await change('rename_entity', { name, newName });
      return () => call('rename_entity', { name: newName, newName: name });
    },
  };
  return {
    addFact: ifOffered('add_observations', all.addFact),
    deleteFact: ifOffered('delete_observations', all.deleteFact),
    removeRelation: ifOffered('delete_relations', all.removeRelation),
    removeEntity: ifOffered('delete_entities', all.removeEntity),
    rewordFact: ifOffered('replace_observation', all.rewordFact),
    renameEntity: ifOffered('rename_entity', all.renameEntity),
  };
}

function succeeded(result: ToolResult): ToolResult {
  const [first] = result.content ?? [];
  if (result.isError) throw new Error(first?.type === 'text' ? first.text : 'The server refused.');
  return result;
}

function sceneIn(result: ToolResult): HostedScene {
  const scene = result._meta?.[SCENE_KEY];
  if (scene) return scene as Scene;
  throw new Error('This host did not pass the graph on to the page.');
}
