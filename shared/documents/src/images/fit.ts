// A model API refuses an image that is too large, in a type that it does not know, or whose bytes are broken. Such a
// block stays in the chat and fails every later turn, so each image is decoded first.
import { imageMeta } from 'image-meta';
import { LIMITS } from '../limits.ts';
import { asDocumentError, DocumentError } from '../section.ts';
import { inspectJpeg, type Jpeg, jpegAsPdf } from './jpeg.ts';
import { type Pixels, shrink, upright } from './pixels.ts';

/** Anthropic's limit once a chat has more than 20 images. */
const MAX_SIDE = 2000;
/** 5 MB as base64. */
const MAX_BYTES = 3_750_000;
/** Models scale anything larger down to about this by themselves. */
const SCALED_PIXELS = 2_500_000;

const ACCEPTED = ['png', 'jpeg', 'webp'];
/** Gemini takes no GIF. */
const CONVERTED = ['gif', 'bmp', 'tiff'];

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
  /** Whether the file's own bytes are whole and within the widest limits of model APIs: GIF too, and 8,000 pixels. */
  isOriginalUsable?: boolean;
}

/** An image's media type by its first 16 bytes, whatever the file is called. */
export function imageTypeOf(start: Uint8Array): string | undefined {
  const head = Buffer.from(start.subarray(0, 16)).toString('latin1');
  const type = Object.keys(SIGNATURES).find((name) => SIGNATURES[name]?.test(head));
  return type && `image/${type}`;
}

const scaleFor = (width: number, height: number): number =>
  Math.min(MAX_SIDE / Math.max(width, height), Math.sqrt(SCALED_PIXELS / (width * height)));

/** A page of a PDF, from 1, as a viewer shows it. Its note is "Page 2 of 9." Throws only a `DocumentError`. */
export async function renderPage(
  bytes: Uint8Array,
  page: number,
  maxBytes = MAX_BYTES,
): Promise<FittedImage> {
  try {
    const { drawPage } = await import('../formats/pdf.lazy.ts');
    const pixels = await drawPage(bytes, page, scaleFor);
    const { image } = await encodeWithin(pixels, maxBytes, ['png', 'jpeg']);
    const warning = pixels.lacksFont
      ? ' Some text is not drawn, since its font is not in the file. Read it as text.'
      : '';
    return { ...image, note: `Page ${page} of ${pixels.pageCount}.${warning}` };
  } catch (error) {
    throw explain(error, SCALED_PIXELS);
  }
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
  let pixelCount = 0;
  try {
    const jpeg = type === 'jpeg' ? inspectJpeg(bytes) : undefined;
    const { width, height: rows } = jpeg ?? imageMeta(bytes);
    // A BMP that is stored from the top down has a negative height.
    const height = Math.abs(rows);
    pixelCount = width * height;
    if (pixelCount > maxPixels) {
      const advice = `over the limit of ${maxPixels / 1e6} megapixels. Export a smaller copy.`;
      throw new DocumentError('too large', `has ${width} × ${height} pixels, ${advice}`);
    }
    const side = Math.max(width, height);
    const isLight = bytes.length <= Math.min(maxBytes, MAX_BYTES);
    const scale = Math.min(1, scaleFor(width, height));
    const { pixels, isWhole } = await decodeAt(scale, bytes, jpeg);
    if (isWhole && isLight && side <= MAX_SIDE && ACCEPTED.includes(type))
      return { bytes, mimeType: `image/${type}`, isOriginalUsable: true };

    // PNG keeps the text of a screenshot or a scan sharp, so it is tried first for all but photos.
    const turned = upright(pixels, imageMeta(bytes).orientation);
    const { image, size, target } = await encodeWithin(turned, maxBytes, jpeg ? ['jpeg'] : ['png', 'jpeg']);
    const notes = [
      jpeg?.isCut &&
        'The file is cut short, so part of the picture is missing or blurred. Look for a whole copy.',
      !isWhole && !jpeg?.isCut && 'The file has faults, so parts of the picture may be wrong.',
      size.width * size.height < pixelCount
        ? `Scaled down from ${width} × ${height} to ${size.width} × ${size.height} pixels, as ${target.toUpperCase()}.`
        : `Converted from ${type.toUpperCase()}, as ${target.toUpperCase()}.`,
      isAnimated(bytes, type) && 'It is an animation, and this is its first frame.',
    ];
    const isOriginalUsable = isWhole && isLight && side <= 8000 && [...ACCEPTED, 'gif'].includes(type);
    return { ...image, note: notes.filter(Boolean).join(' '), isOriginalUsable };
  } catch (error) {
    throw explain(error, pixelCount);
  }
}

async function decodeAt(scale: number, bytes: Uint8Array, jpeg: Jpeg | undefined) {
  const { decode } = await import('./photon.lazy.ts');
  const isLarge = jpeg !== undefined && Math.max(jpeg.width, jpeg.height) > MAX_SIDE;
  try {
    if (!isLarge && !jpeg?.isCut) return { pixels: decode(bytes, scale), isWhole: true };
  } catch (error) {
    if (!jpeg) throw error;
  }
  // PDFium scales a photo line by line as it decodes, and shows as much of a broken one as there is.
  const { drawPage } = await import('../formats/pdf.lazy.ts');
  const drawn = await drawPage(jpegAsPdf(bytes, jpeg as Jpeg), 1, () => scale);
  // Where it gives up, it draws nothing. The other decoder tells that from a white picture.
  const pixels = drawn.data.every((level) => level === 255) ? decode(bytes, scale) : drawn;
  return { pixels, isWhole: isLarge && !jpeg.isCut };
}

/** By the block that says how often it is played, or for a GIF without one by a second frame's control block. */
function isAnimated(bytes: Uint8Array, type: string): boolean {
  const text = Buffer.from(bytes.subarray(0, type === 'gif' ? MAX_BYTES : 256)).toString('latin1');
  if (type === 'gif') return text.split('\0!\xf9\x04', 3).length > 2 || text.includes('NETSCAPE2.0');
  return text.includes(type === 'png' ? 'acTL' : 'ANIM') && type !== 'jpeg';
}

async function encodeWithin(pixels: Pixels, maxBytes: number, targets: ('png' | 'jpeg')[]) {
  const { encode } = await import('./photon.lazy.ts');
  for (let scale = 1; ; scale *= 0.7) {
    const size = scale < 1 ? shrink(pixels, scale) : pixels;
    for (const target of targets) {
      const bytes = encode(size, target);
      if (bytes.length <= Math.min(maxBytes, MAX_BYTES) || size.width * size.height === 1)
        return { image: { bytes, mimeType: `image/${target}` }, size, target };
    }
  }
}

/** A decoder fails in the same way on a damaged file as without memory, so this tries whether there is enough. */
function explain(error: unknown, pixelCount: number): DocumentError {
  const known = asDocumentError(error);
  if (known.reason !== 'damaged') return known;
  try {
    const pages = Math.ceil((pixelCount * 10) / 2 ** 16);
    new (Reflect.get(globalThis, 'WebAssembly').Memory)({ initial: pages });
    if (!/out of memory|allocation failed/i.test(String(error))) return known;
  } catch {}
  const advice = 'Give the server more memory, or export a smaller copy.';
  return new DocumentError('too large', `needs more memory than this server could get. ${advice}`);
}
