import { pathToFileURL } from 'node:url';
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
import { isSvg, mediaTypeOf, readBinary } from '../domain/media.ts';
import type { OpenFile } from '../domain/open-file.ts';
import { formatSize } from '../domain/sizes.ts';
import { type Converter, withFileOrMember } from '../domain/text/converter.ts';
import { readExcerpt } from '../domain/text/excerpt.ts';
import { isDocumentOrArchive, SAMPLE_BYTES } from '../domain/text/format.ts';
import { readingTool } from './define.ts';
import { path } from './shared.ts';

const MAX_SENT_TWICE = MAX_MESSAGE_BYTES / 2 - 64 * 1024;

/** For the notice, the path and the message around a block. */
const ENVELOPE_BYTES = 16 * 1024;

export const READ_MEDIA = {
  title: 'Read a media file',
  description:
    'Reads an image or a sound for you to see or hear, or any other binary file as base64, up to 5.9 MB.',
  inputSchema: z.object({ path }),
  outputSchema: z.object({
    content: z.array(z.looseObject({ type: z.string() })),
    notice: z.string().optional(),
  }),
  paths: ({ path }: { path: string }) => [path],
  annotations: READS,
};

export const readMediaFile = readingTool(
  'read_media_file',
  READ_MEDIA,
  ({ path }, { sandbox, converter }: Dependencies, ctx) =>
    withFileOrMember(sandbox.resolve(path), { converter, signal: ctx.signal }, (file) =>
      readMedia(file, converter, ctx),
    ),
);

/** The largest file that fits the host's limit for a result, as base64. */
export const maxBytesFor = ({ host }: CallContext) =>
  host?.maxBytes && Math.floor((host.maxBytes - ENVELOPE_BYTES) * 0.75);

export async function readForHost(
  file: OpenFile,
  ctx: CallContext,
  advice = 'Make a smaller copy.',
): Promise<Buffer> {
  const [bytes, maxBytes] = [await readBinary(file), maxBytesFor(ctx)];
  if (!maxBytes || bytes.length <= maxBytes) return bytes;
  throw new UserError(
    `${file.path} is ${formatSize(bytes.length)}, and this client takes at most ${formatSize(maxBytes)} in one result. ${advice}`,
  );
}

export async function readMedia(open: OpenFile, converter: Converter | undefined, ctx: CallContext) {
  const [file, start] = [open.path, await open.read(0, SAMPLE_BYTES)];
  // Model APIs refuse an SVG as an image, and read it well as text.
  if (await isSvg(file, start)) {
    return fitResult(ctx.budget, async (room) => {
      const content = [textBlock(await readExcerpt(converter, file, room, new Pace(ctx)))];
      return { content, structuredContent: { content } };
    });
  }
  const hint = isDocumentOrArchive(start)
    ? 'read_text_file gives the text of a document, or the listing of a zip.'
    : undefined;
  const bytes = await readForHost(open, ctx, hint);
  const mimeType = await mediaTypeOf(file, bytes);
  const block = mimeType
    ? mediaBlock(mimeType.startsWith('image/') ? 'image' : 'audio', bytes, mimeType)
    : resourceBlock(file, bytes);
  return mediaReply(block, hint, ctx);
}

export const mediaBlock = (type: 'image' | 'audio', bytes: Buffer, mimeType: string) => ({
  type,
  data: bytes.toString('base64'),
  mimeType,
});

/** Of no particular type, since some hosts pass a resource of an image type to the model as an image. */
export const resourceBlock = (file: SafePath, bytes: Buffer) => ({
  type: 'resource' as const,
  resource: {
    uri: pathToFileURL(file).href,
    mimeType: 'application/octet-stream',
    blob: bytes.toString('base64'),
  },
});

export function mediaReply(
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
