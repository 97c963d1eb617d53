import { pathToFileURL } from 'node:url';
import { documentContainerOf, imageTypeOf } from '@plumbline-mcp/documents';
import {
  type CallContext,
  fitResult,
  MAX_MESSAGE_BYTES,
  Pace,
  READS,
  type SafePath,
  textBlock,
  UserError,
} from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { isSvg, readBinary, soundTypeOf } from '../domain/media.ts';
import { withFile } from '../domain/open-file.ts';
import { formatSize } from '../domain/sizes.ts';
import { readExcerpt } from '../domain/text/excerpt.ts';
import { SAMPLE_BYTES } from '../domain/text/format.ts';
import { readingTool } from './define.ts';
import { path } from './shared.ts';

const MAX_SENT_TWICE = MAX_MESSAGE_BYTES / 2 - 64 * 1024;

/** For the notice, the path and the message around a block. */
const ENVELOPE_BYTES = 16 * 1024;

export const readMediaFile = readingTool(
  'read_media_file',
  {
    title: 'Read a media file',
    description:
      'Reads an image or a sound for you to see or hear, or any other binary file as base64, up to 5.9 MB. ' +
      'A large image is scaled down. For documents, use read_text_file.',
    inputSchema: z.object({ path, original: z.boolean().optional().describe("The image's own bytes.") }),
    outputSchema: z.object({
      content: z.array(z.looseObject({ type: z.string() })),
      notice: z.string().optional(),
    }),
    paths: ({ path }) => [path],
    annotations: READS,
  },
  async ({ path, original }, { sandbox, converter }: Dependencies, ctx) => {
    const file = sandbox.resolve(path);
    const start = await withFile(file, ({ read }) => read(0, SAMPLE_BYTES));
    // Model APIs refuse an SVG as an image, and read it well as text.
    if (await isSvg(file, start)) {
      return fitResult(ctx.budget, async (room) => {
        const content = [textBlock(await readExcerpt(converter, file, room, new Pace(ctx)))];
        return { content, structuredContent: { content } };
      });
    }
    const maxBytes = ctx.host?.maxBytes && Math.floor((ctx.host.maxBytes - ENVELOPE_BYTES) * 0.75);
    const imageType = imageTypeOf(start);
    if (imageType && !original) {
      const { bytes, mimeType, note } = await converter.fitImage(file, maxBytes, ctx.signal);
      const notice = note && `${note} Pass original: true for the file's own bytes.`;
      return mediaReply(mediaBlock('image', Buffer.from(bytes), mimeType), notice, ctx);
    }

    const bytes = await readBinary(file);
    const hint =
      documentContainerOf(start) && 'read_text_file gives the text of a document, or the listing of a zip.';
    if (maxBytes && bytes.length > maxBytes) {
      const advice = imageType
        ? 'Leave out original to get a smaller copy.'
        : (hint ?? 'Make a smaller copy.');
      throw new UserError(
        `${file} is ${formatSize(bytes.length)}, and this client takes at most ${formatSize(maxBytes)} in one result. ${advice}`,
      );
    }
    if (imageType) {
      const fitted = await converter.fitImage(file, maxBytes, ctx.signal).catch((error) => {
        if (!(error instanceof UserError)) throw error;
      });
      if (fitted && !fitted.note) return mediaReply(mediaBlock('image', bytes, imageType), undefined, ctx);
      const notice = 'A model cannot take this image as it is, so it comes as a resource.';
      return mediaReply(resourceBlock(file, bytes), notice, ctx);
    }
    const soundType = await soundTypeOf(file, bytes);
    return mediaReply(
      soundType ? mediaBlock('audio', bytes, soundType) : resourceBlock(file, bytes),
      hint,
      ctx,
    );
  },
);

const mediaBlock = (type: 'image' | 'audio', bytes: Buffer, mimeType: string) => ({
  type,
  data: bytes.toString('base64'),
  mimeType,
});

/** Of no particular type, since some hosts pass a resource of an image type to the model as an image. */
const resourceBlock = (file: SafePath, bytes: Buffer) => ({
  type: 'resource' as const,
  resource: {
    uri: pathToFileURL(file).href,
    mimeType: 'application/octet-stream',
    blob: bytes.toString('base64'),
  },
});

function mediaReply(
  block: ReturnType<typeof mediaBlock | typeof resourceBlock>,
  notice: string | undefined,
  { host }: CallContext,
) {
  const content = notice ? [block, textBlock(notice)] : [block];
  // The official server repeats the block for programs. A host would show its model that copy as base64 text.
  const { length } = 'data' in block ? block.data : block.resource.blob;
  if (!host && length <= MAX_SENT_TWICE) return { content, structuredContent: { content: [block], notice } };
  const notRepeated = 'The data is in the content blocks, and is not repeated here.';
  return {
    content,
    structuredContent: { content: [], notice: notice ? `${notice} ${notRepeated}` : notRepeated },
  };
}
