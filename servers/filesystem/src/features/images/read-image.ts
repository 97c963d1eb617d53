import { type FittedImage, imageTypeOf } from '@plumbline-mcp/documents';
import { type SafePath, UserError, type WorkerPool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../../dependencies.ts';
import { withFile } from '../../domain/open-file.ts';
import { SAMPLE_BYTES } from '../../domain/text/format.ts';
import { readingTool } from '../../tools/define.ts';
import {
  maxBytesFor,
  mediaBlock,
  mediaReply,
  READ_MEDIA,
  readForHost,
  readMedia,
  resourceBlock,
} from '../../tools/read-media-file.ts';

type Fitters = WorkerPool<{ path: SafePath; maxBytes: number | undefined }, FittedImage>;

/** The core's tool, but an image that a model or the host would refuse is scaled down or converted. */
export const readImage = readingTool(
  'read_media_file',
  {
    ...READ_MEDIA,
    description: `${READ_MEDIA.description} A large image is scaled down.`,
    inputSchema: READ_MEDIA.inputSchema.extend({
      original: z.boolean().optional().describe("The image's own bytes."),
    }),
  },
  async ({ path, original }, { sandbox, fitters }: Dependencies & { fitters: Fitters }, ctx) => {
    const file = sandbox.resolve(path);
    const imageType = imageTypeOf(await withFile(file, ({ read }) => read(0, SAMPLE_BYTES)));
    if (!imageType) return readMedia(file, ctx);
    const fit = () => fitters.run({ path: file, maxBytes: maxBytesFor(ctx) }, { signal: ctx.signal });
    if (!original) {
      const { bytes, mimeType, note } = await fit();
      const notice = note && `${note} Pass original: true for the file's own bytes.`;
      return mediaReply(mediaBlock('image', Buffer.from(bytes), mimeType), notice, ctx);
    }
    const bytes = await readForHost(file, ctx, 'Leave out original to get a smaller copy.');
    const fitted = await fit().catch((error) =>
      error instanceof UserError ? undefined : Promise.reject(error),
    );
    if (fitted && !fitted.note) return mediaReply(mediaBlock('image', bytes, imageType), undefined, ctx);
    return mediaReply(
      resourceBlock(file, bytes),
      'A model cannot take this image as it is, so it comes as a resource.',
      ctx,
    );
  },
);
