import { documentContainerOf, type FittedImage, imageTypeOf } from '@plumbline-mcp/documents';
import { type SafePath, UserError, type WorkerPool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../../dependencies.ts';
import { holderOf } from '../../domain/open-file.ts';
import { withFileOrMember } from '../../domain/text/converter.ts';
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

export interface FitJob {
  path: SafePath;
  /** For a file inside another, which the worker cannot open. */
  bytes: Buffer | undefined;
  /** For a PDF. */
  page: number | undefined;
  maxBytes: number | undefined;
}

type Fitters = WorkerPool<FitJob, FittedImage>;

/** The core's tool, but an image that a model or the host would refuse is scaled down or converted, and a PDF is drawn. */
export const readImage = readingTool(
  'read_media_file',
  {
    ...READ_MEDIA,
    description: `${READ_MEDIA.description} A large image is scaled down. Shows a PDF's page as an image.`,
    inputSchema: READ_MEDIA.inputSchema.extend({
      page: z.number().int().min(1).optional().describe('Of a PDF. Default: 1.'),
      original: z.boolean().optional().describe("The file's own bytes."),
    }),
  },
  ({ path, page, original }, { sandbox, converter, fitters }: Dependencies & { fitters: Fitters }, ctx) =>
    withFileOrMember(sandbox.resolve(path), { converter, signal: ctx.signal }, async (open) => {
      const [file, start] = [open.path, await open.read(0, SAMPLE_BYTES)];
      const member = holderOf(file) && (await open.read(0, open.size));
      const imageType = imageTypeOf(start);
      const isPdf = !imageType && documentContainerOf(start, file) === 'pdf';
      const fit = (page?: number) =>
        fitters.run({ path: file, bytes: member, page, maxBytes: maxBytesFor(ctx) }, { signal: ctx.signal });
      if (isPdf && (page || !original)) {
        const { bytes, mimeType, note } = await fit(page ?? 1);
        const others =
          "Pass page for another, or original: true for the file's own bytes. read_text_file gives its text.";
        return mediaReply(
          mediaBlock('image', Buffer.from(bytes), mimeType),
          page ? note : `${note} ${others}`,
          ctx,
        );
      }
      if (page && page > 1)
        throw new UserError(`${file} is not a PDF, so it has no page ${page}. Leave out page.`);
      if (!imageType) return readMedia(open, converter, ctx);
      if (!original) {
        const { bytes, mimeType, note } = await fit();
        const notice = note && `${note} Pass original: true for the file's own bytes.`;
        return mediaReply(mediaBlock('image', Buffer.from(bytes), mimeType), notice, ctx);
      }
      const bytes = await readForHost(open, ctx, 'Leave out original to get a smaller copy.');
      const fitted = await fit().catch((error) =>
        error instanceof UserError ? undefined : Promise.reject(error),
      );
      if (fitted?.isOriginalUsable) return mediaReply(mediaBlock('image', bytes, imageType), undefined, ctx);
      return mediaReply(
        resourceBlock(file, bytes),
        'A model cannot take this image as it is, so it comes as a resource.',
        ctx,
      );
    }),
);
