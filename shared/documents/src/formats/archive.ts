import { isUtf8 } from 'node:buffer';
import { posix } from 'node:path';
import { unescape as unescapeUri } from 'node:querystring';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { type Entry, fromBufferPromise, getFileNameLowLevel } from 'yauzl';
import { LIMITS } from '../limits.ts';
import { DocumentError, encrypted, type OpenOptions } from '../section.ts';
import { childrenOf, parseXml, type XmlElement } from './xml.ts';

export type Archive = Awaited<ReturnType<typeof openArchive>>;

const UTF8_FLAG = 0x800;

const tooLarge = (what: string): DocumentError =>
  new DocumentError(
    'too large',
    `${what}, which is over the limit. Unpack it yourself if you trust it, or export a part.`,
  );

/** Downloads and mail programs add bytes after a zip's last record, which Office ignores and the library refuses. */
function withoutPadding(bytes: Buffer): Buffer {
  const last = bytes.lastIndexOf('PK\x05\x06');
  return last < 0 || last + 22 > bytes.length
    ? bytes
    : bytes.subarray(0, last + 22 + bytes.readUInt16LE(last + 20));
}

/** A zip file. The library fails an entry that expands past its declared size, so those sizes can be trusted. */
export async function openArchive(bytes: Buffer, { inline }: Pick<OpenOptions, 'inline'> = {}) {
  // Names are decoded apart, since the library would refuse the whole file for one such as `../a`. Nothing is unpacked.
  const zip = await fromBufferPromise(withoutPadding(bytes), { decodeStrings: false });
  if (zip.entryCount > LIMITS.archiveEntries)
    throw tooLarge(`has more than ${LIMITS.archiveEntries} entries`);
  const entries = new Map<string, Entry>();
  let total = 0;
  for await (const entry of zip.eachEntry()) {
    // macOS writes UTF-8 without the flag that says so.
    const flags = entry.generalPurposeBitFlag | (isUtf8(entry.fileNameRaw) ? UTF8_FLAG : 0);
    entries.set(getFileNameLowLevel(flags, entry.fileNameRaw, entry.extraFields, false), entry);
    total += entry.uncompressedSize;
  }
  if (total > LIMITS.archiveBytes)
    throw tooLarge(`expands to more than ${LIMITS.archiveBytes / 2 ** 30} GiB`);

  function stream(name: string, maxBytes = Infinity): Promise<Readable> {
    const entry = entries.get(name);
    if (!entry) throw new Error(`it lacks ${name}`);
    if (entry.isEncrypted()) throw encrypted();
    if (entry.uncompressedSize > maxBytes)
      throw tooLarge(`has a part that expands to more than ${maxBytes / 2 ** 20} MiB`);
    return zip.openReadStreamPromise(entry);
  }
  const read = async (name: string, maxBytes = LIMITS.partBytes) => buffer(await stream(name, maxBytes));
  const text = async (name: string): Promise<string> => new TextDecoder().decode(await read(name));
  const xml = async (name: string): Promise<XmlElement> => parseXml(await text(name));

  /** A relation may spell a part's name in another case, or escaped. */
  const nameOf = (name: string): string =>
    entries.has(name)
      ? name
      : ([...entries.keys()].find((it) => it.toLowerCase() === unescapeUri(name).toLowerCase()) ?? name);

  /** What an Office part refers to, by id. `type` is the last word of each type's URI. */
  async function relationsOf(part: string): Promise<{ id: string; type: string; target: string }[]> {
    const folder = posix.dirname(part);
    const name = posix.join(folder, '_rels', `${posix.basename(part)}.rels`);
    const relations = entries.has(name) ? childrenOf(await xml(name), 'Relationships', 'Relationship') : [];
    return relations.map(({ attributes: { Id = '', Type = '', Target = '', TargetMode } }) => ({
      id: Id,
      type: posix.basename(Type),
      target: TargetMode === 'External' ? Target : nameOf(posix.resolve('/', folder, Target).slice(1)),
    }));
  }

  /** The parts of these types that `from` refers to. One that is missing is left out, as Office does. */
  async function related(from: string, ...types: string[]): Promise<{ part: string; xml: XmlElement }[]> {
    const parts = (await relationsOf(from)).filter(
      ({ type, target }) => types.includes(type) && entries.has(target),
    );
    return Promise.all(parts.map(async ({ target }) => ({ part: target, xml: await xml(target) })));
  }
  const inlined = async (name: string) => inline?.(await read(name), name) ?? '';
  return { entries, stream, read, text, xml, relationsOf, related, inlined };
}
