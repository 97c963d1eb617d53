import { defineResource, type Resource, UserError } from '@plumbline-mcp/kit';
import type { Dependencies } from './dependencies.ts';
import { DOCUMENTS } from './domain/documents.ts';
import {
  dynamicResource,
  isResourceId,
  parseResourceId,
  type ResourceType,
} from './domain/dynamic-resources.ts';
import { ICONS } from './domain/media.ts';
import { sessionFileUri } from './domain/session-files.ts';

const documents = Object.entries(DOCUMENTS).map(([name, { title, body }]) =>
  defineResource(
    `demo://resource/static/document/${name}`,
    {
      name,
      title,
      description: 'A short page about this server.',
      mimeType: 'text/markdown',
      annotations: { audience: ['user'], priority: 0.5, lastModified: '2026-01-01T12:00:00Z' },
      icons: ICONS,
      cache: { ttlMs: 3_600_000, cacheScope: 'public' },
    },
    () => ({ text: `# ${title}\n\n${body}\n` }),
  ),
);

const dynamic = (type: ResourceType, mimeType: string) =>
  defineResource(
    `demo://resource/dynamic/${type === 'Text' ? 'text' : 'blob'}/{resourceId}`,
    {
      name: `Dynamic ${type} Resource`,
      title: `Dynamic ${type.toLowerCase()}`,
      description: 'Made when it is read, for any whole number from 1 up.',
      mimeType,
      complete: { resourceId: (typed) => [typed].filter(isResourceId) },
    },
    ({ resourceId }, { peer }: Dependencies) =>
      dynamicResource(type, parseResourceId(resourceId), peer.chance.timeOfDay()),
  );

const cached = defineResource(
  'demo://resource/cached',
  {
    name: 'cached',
    title: 'Cached for a minute',
    description: 'Counts its reads, so a client that honours the cache hint sees the same number twice.',
    mimeType: 'text/plain',
    cache: { ttlMs: 60_000, cacheScope: 'private' },
  },
  (_address, { peer }: Dependencies) => ({ text: `Reads so far: ${++peer.cachedReads}` }),
);

const ADDED = { uri: 'demo://resource/added/1', name: 'added-resource', description: 'Added on request.' };

const added = defineResource(
  'demo://resource/added/{number}',
  {
    name: 'added',
    title: 'Added resource',
    description: 'Number 1 is there after trigger-list-change, until the next one.',
    mimeType: 'text/plain',
    list: ({ after }, { peer }: Dependencies) => (peer.grownLists.has('resources') && !after ? [ADDED] : []),
  },
  ({ uri }, { peer }) => {
    if (uri === ADDED.uri && peer.grownLists.has('resources')) return { text: 'This is the added resource.' };
    throw new UserError('Resource not found. trigger-list-change adds number 1.', { notFound: true });
  },
);

const sessionFiles = defineResource(
  'demo://resource/session/{+name}',
  {
    name: 'session',
    title: 'Compressed file',
    description: 'What this client made with gzip-file-as-resource.',
    mimeType: 'application/gzip',
    list: ({ after = '', limit }, { peer }: Dependencies) =>
      peer.files.names
        .map((name) => ({
          uri: sessionFileUri(name),
          name,
          description: 'A compressed file.',
          mimeType: 'application/gzip',
        }))
        .filter(({ uri }) => uri > after)
        .sort((a, b) => (a.uri < b.uri ? -1 : 1))
        .slice(0, limit),
    complete: { name: (typed, { peer }) => peer.files.names.filter((name) => name.startsWith(typed)) },
  },
  ({ name }, { peer }) => ({ blob: peer.files.read(name).toString('base64') }),
);

export const resources: Resource<Dependencies>[] = [
  ...documents,
  dynamic('Text', 'text/plain'),
  dynamic('Blob', 'application/octet-stream'),
  cached,
  added,
  sessionFiles,
];

/** Any resource can be subscribed to, and is updated when a tool says so. */
export const subscribable = <Given>(resource: Resource<Given>): Resource<Given & Dependencies> => ({
  ...resource,
  watch: ({ uri }, { peer }, changed) => peer.watch(uri, changed),
});
