import { defineResource } from '@plumbline-mcp/kit';
import type { Dependencies } from '../../dependencies.ts';
import { PNG } from '../../domain/media.ts';
import { about } from './fixture.ts';

const listed = (name: string, mimeType: string, description: string) => ({
  name,
  mimeType,
  ...about(name, description),
});

export const resourceFixtures = [
  defineResource('test://static-text', listed('static-text', 'text/plain', 'A fixed text.'), () => ({
    text: 'This is the content of the static text resource.',
  })),
  defineResource('test://static-binary', listed('static-binary', PNG.mimeType, 'A fixed image.'), () => ({
    blob: PNG.data,
  })),
  defineResource(
    'test://watched-resource',
    listed('watched-resource', 'text/plain', 'A text that changes with each update.'),
    (_address, { peer }: Dependencies) => ({ text: `Updates so far: ${peer.updates}` }),
  ),
  defineResource(
    'test://template/{id}/data',
    listed('template', 'application/json', 'Repeats its id.'),
    ({ id }) => ({
      text: JSON.stringify({ id, templateTest: true, data: `Data for ID: ${id}` }),
    }),
  ),
];
