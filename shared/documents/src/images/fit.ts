// A model API refuses an image over 8,000 pixels a side or 5 MB as base64, in any type but PNG, JPEG, GIF and WebP, or
// whose bytes are broken. Such a block stays in the chat and fails every later turn, so each image is decoded first.
import { imageMeta } from 'image-meta';
import { LIMITS } from '../limits.ts';
import { asDocumentError, DocumentError } from '../section.ts';
import { type Pixels, shrink, upright } from './pixels.ts';

const MAX_SIDE = 8000;
const MAX_BYTES = 3_750_000;
/** Models scale anything larger down to about this by themselves. */
const SCALED_PIXELS = 2_500_000;

const ACCEPTED = ['png', 'jpeg', 'gif', 'webp'];
const CONVERTED = ['bmp', 'tiff'];

const SIGNATURES: Record<string, RegExp> = {
  png: /^\x89PNG\r\n/,
  jpeg: /^\xff\xd8\xff/,
  gif: /^GIF8[79]a/,
  webp: /^RIFF.{4}WEBP/s,
  bmp: /^BM.{4}\0{4}/s,
  tiff: /^(II\*\0|MM\0\*)/,
  avif: /^.{4}ftypavi[fs]/s,
  heic: /^.{4}ftyp(hei[cxms]|hev[cx]|m[is]f1)/s,
};

export interface FittedImage {
  bytes: Uint8Array;
  mimeType: string;
  /** How it differs from the file, if it does. */
  note?: string;
}

/** An image's media type by its first 16 bytes, whatever the file is called. */
export function imageTypeOf(start: Uint8Array): string | undefined {
  const head = Buffer.from(start.subarray(0, 16)).toString('latin1');
  const type = Object.keys(SIGNATURES).find((name) => SIGNATURES[name]?.test(head));
  return type && `image/${type}`;
}

/** The image itself if a model takes it within `maxBytes`, else a smaller or converted copy. Throws only a `DocumentError`. */
export async function fitImage(
  bytes: Uint8Array,
  maxBytes = MAX_BYTES,
  maxPixels = LIMITS.pixels,
): Promise<FittedImage> {
  const type = imageTypeOf(bytes)?.slice('image/'.length) ?? 'unknown';
  if (![...ACCEPTED, ...CONVERTED].includes(type)) {
    const kind =
      type === 'unknown'
        ? 'is not an image of a known type'
        : `is in ${type.toUpperCase()}, which models do not take and this server cannot convert`;
    throw new DocumentError('unsupported', `${kind}. Export it as JPEG or PNG.`);
  }
  const most = Math.min(maxBytes, MAX_BYTES);
  const pixels = await decode(bytes, type, maxPixels).catch((error) =>
    Promise.reject(asDocumentError(error)),
  );
  const { width, height } = pixels;
  const { orientation } = imageMeta(bytes);
  const isSmall = bytes.length <= most && Math.max(width, height) <= MAX_SIDE;
  if (isSmall && ACCEPTED.includes(type)) return { bytes, mimeType: `image/${type}` };

  const { encode } = await import('./photon.lazy.ts');
  // PNG keeps the text of a screenshot or a scan sharp, so it is tried first for all but photos.
  const targets = type === 'jpeg' ? (['jpeg'] as const) : (['png', 'jpeg'] as const);
  for (
    let scale = Math.min(1, MAX_SIDE / Math.max(width, height), Math.sqrt(SCALED_PIXELS / (width * height)));
    ;
    scale *= 0.7
  ) {
    const smaller = upright(shrink(pixels, scale), orientation);
    for (const target of targets) {
      const copy = encode(smaller, target);
      if (copy.length > most && smaller.width * smaller.height > 1) continue;
      const change =
        scale < 1
          ? `Scaled down from ${width} × ${height} to ${smaller.width} × ${smaller.height} pixels`
          : `Converted from ${type.toUpperCase()}`;
      return { bytes: copy, mimeType: `image/${target}`, note: `${change}, as ${target.toUpperCase()}.` };
    }
  }
}

async function decode(bytes: Uint8Array, type: string, maxPixels: number): Promise<Pixels> {
  const { width, height } = imageMeta(bytes);
  if (Math.abs(width * height) > maxPixels) {
    const limit = `${maxPixels / 1e6} megapixels`;
    throw new DocumentError(
      'too large',
      `has ${width} × ${height} pixels, over the limit of ${limit}. Export a smaller copy.`,
    );
  }
  const general = async () => (await import('./photon.lazy.ts')).decode(bytes);
  // The photo decoder lacks CMYK.
  return type === 'jpeg' ? (await import('./jpeg.lazy.ts')).decodeJpeg(bytes).catch(general) : general();
}
