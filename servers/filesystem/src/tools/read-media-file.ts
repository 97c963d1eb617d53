import { pathToFileURL } from 'node:url';
import { defineTool, MAX_MESSAGE_BYTES, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { mediaTypeOf, readBase64 } from '../domain/media.ts';
import { path } from './shared.ts';

const MAX_SENT_TWICE = MAX_MESSAGE_BYTES / 2 - 64 * 1024;

export const readMediaFile = defineTool(
  'read_media_file',
  {
    title: 'Read a media file',
    description:
      'Reads an image or a sound for you to see or hear, or any other binary file as base64. Up to 5.9 MB.',
    inputSchema: z.object({ path }),
    outputSchema: z.object({
      content: z.array(z.looseObject({ type: z.string() })),
      notice: z.string().optional(),
    }),
    annotations: READS,
  },
  async ({ path }, { sandbox }: Dependencies, { host }) => {
    const file = sandbox.resolve(path);
    const data = await readBase64(file);
    const mimeType = mediaTypeOf(file);
    const resource = { uri: pathToFileURL(file).href, mimeType: 'application/octet-stream', blob: data };
    const block = mimeType
      ? ({ type: mimeType.startsWith('image') ? 'image' : 'audio', data, mimeType } as const)
      : ({ type: 'resource', resource } as const);
    // The official server repeats the block for programs. A host would show its model that copy as base64 text.
    const isRepeated = !host && data.length <= MAX_SENT_TWICE;
    const notice = 'The file is whole in the content blocks, and is not repeated here.';
    return {
      content: [block],
      structuredContent: isRepeated ? { content: [block] } : { content: [], notice },
    };
  },
);
