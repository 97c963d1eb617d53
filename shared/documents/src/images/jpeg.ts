export interface Jpeg {
  width: number;
  height: number;
  channels: number;
  /** Whether the file ends before the picture does. */
  isCut: boolean;
}

const END = 0xd9;
const isFrame = (marker: number) => marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker);
/** Padding, an escaped 0xff, a restart and the start have no length. */
const standsAlone = (marker: number) => marker === 0xff || marker <= 1 || (marker >= 0xd0 && marker <= 0xd8);

/** Goes from marker to marker, since a thumbnail has an end of its own, and phones put a video after the picture. */
export function inspectJpeg(bytes: Uint8Array): Jpeg {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  let frame: Omit<Jpeg, 'isCut'> | undefined;
  let at = 0;
  while (at >= 0 && file[at + 1] !== END) {
    const marker = file[at + 1] ?? 0;
    if (isFrame(marker) && at + 10 <= file.length)
      frame ??= {
        height: file.readUInt16BE(at + 5),
        width: file.readUInt16BE(at + 7),
        channels: file.readUInt8(at + 9),
      };
    const length = standsAlone(marker) || at + 4 > file.length ? 1 : 2 + file.readUInt16BE(at + 2);
    at = file.indexOf(0xff, at + length);
  }
  if (!frame?.width || !frame.height) throw new Error('it ends before its picture starts');
  return { ...frame, isCut: at < 0 };
}

/** A PDF of one page that the photo fills, with a point for each pixel. */
export function jpegAsPdf(bytes: Uint8Array, { width, height, channels }: Jpeg): Buffer {
  // Adobe's programs, which make nearly all CMYK photos, store the inks inverted.
  const colours = { 1: 'Gray', 4: 'CMYK/Decode[1 0 1 0 1 0 1 0]' }[channels] ?? 'RGB';
  const content = `${width} 0 0 ${height} 0 0 cm/Photo Do`;
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    '<</Type/Pages/Count 1/Kids[3 0 R]>>',
    `<</Type/Page/Parent 2 0 R/MediaBox[0 0 ${width} ${height}]/Contents 4 0 R/Resources<</XObject<</Photo 5 0 R>>>>>>`,
    `<</Length ${content.length}>>stream\n${content}\nendstream`,
    `<</Subtype/Image/Width ${width}/Height ${height}/BitsPerComponent 8/ColorSpace/Device${colours}/Filter/DCTDecode/Length ${bytes.length}>>stream\n`,
  ];
  const start = `%PDF-1.4\n${objects.map((object, index) => `${index + 1} 0 obj${object}`).join('\nendobj\n')}`;
  const end = '\nendstream\nendobj\ntrailer<</Root 1 0 R>>';
  return Buffer.concat([Buffer.from(start), bytes, Buffer.from(end)]);
}
