import { pathToFileURL } from 'node:url';
import { defineTool, fitResult, MAX_MESSAGE_BYTES, Pace, READS, textBlock } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { isSvg, mediaTypeOf, readBinary } from '../domain/media.ts';
import { readExcerpt } from '../domain/text/excerpt.ts';
import { SAMPLE_BYTES } from '../domain/text/format.ts';
import { path } from './shared.ts';

const MAX_SENT_TWICE = MAX_MESSAGE_BYTES / 2 - 64 * 1024;

export const readMediaFile = defineTool(
  'read_media_file',
  {
    title: 'Read a media file',
    description:
      'Reads an image or a sound for you to see or hear, or any other binary file as base64. An SVG comes as text. Up to 5.9 MB.',
    inputSchema: z.object({ path }),
    outputSchema: z.object({
      content: z.array(z.looseObject({ type: z.string() })),
      notice: z.string().optional(),
    }),
    annotations: READS,
  },
  async ({ path }, { sandbox }: Dependencies, ctx) => {
    const file = sandbox.resolve(path);
    const bytes = await readBinary(file);
    // Model APIs refuse an SVG as an image, and read it well as text.
    if (await isSvg(file, bytes.subarray(0, SAMPLE_BYTES))) {
      return fitResult(ctx.budget, async (room) => {
        const content = [textBlock(await readExcerpt(file, room, new Pace(ctx)))];
        return { content, structuredContent: { content } };
      });
    }
    const data = bytes.toString('base64');
    const mimeType = await mediaTypeOf(file, bytes);
    const resource = { uri: pathToFileURL(file).href, mimeType: 'application/octet-stream', blob: data };
    const block = mimeType
      ? ({ type: mimeType.startsWith('image') ? 'image' : 'audio', data, mimeType } as const)
      : ({ type: 'resource', resource } as const);
    // The official server repeats the block for programs. A host would show its model that copy as base64 text.
    const isRepeated = !ctx.host && data.length <= MAX_SENT_TWICE;
    const notice = 'The file is whole in the content blocks, and is not repeated here.';
    return {
      content: [block],
      structuredContent: isRepeated ? { content: [block] } : { content: [], notice },
    };
  },
);
