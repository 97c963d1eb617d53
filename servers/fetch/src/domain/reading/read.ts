import { documentContainerOf, imageTypeOf } from '@plumbline-mcp/documents';
import { UserError } from '@plumbline-mcp/kit';
import type { Content, Source } from './content.ts';
import { decode } from './decode.ts';
import { memberOf, nameOf, readDocument, readImage } from './documents.ts';
import { headingIndex, withoutTargets } from './markdown-source.ts';

const MARKDOWN_TYPE = /^text\/(x-)?markdown$/;
const HTML_TYPE = /^(text\/html|application\/xhtml\+xml)$/;
const TEXT_TYPE = /^text\/|[/+-](json|xml|yaml|toml|javascript|ndjson)$/;
const UNKNOWN_TYPE = /^(|\*\/\*|\w+\/(octet-stream|unknown))$/;
const HTML_START =
  /^\s*(<\?xml[^>]*>\s*)?<(!--|(!doctype html|html|head|body|title|meta|script|div|table|h1|p|a)[\s>])/i;

/** Reads a body, and finds the URL's fragment in it. */
export async function read(source: Source): Promise<Content> {
  const content = await readByType(source);
  const { fragment } = source;
  if (content.kind !== 'text' || content.syntax !== 'converted' || !fragment) return content;
  return { ...content, start: content.start ?? headingIndex(content.text, fragment) };
}

/** Trusts a body's first bytes over its label. */
async function readByType(source: Source): Promise<Content> {
  const { contentType, view } = source;
  const body = Buffer.from(source.body.buffer, source.body.byteOffset, source.body.byteLength);
  const type = contentType.split(/[;,]/)[0]?.trim().toLowerCase() ?? '';
  const start = body.toString('latin1', 0, 1024);

  const name = nameOf(source, type);
  const container = documentContainerOf(body, name);
  const { member, page, pages, sheet } = source.part ?? {};
  const isText = container === 'rtf' || container === 'mail' || container === 'notebook';
  if (container && !(isText && (view === 'raw' || HTML_TYPE.test(type)))) {
    requireWhole(source, container === 'pdf' ? 'PDF' : 'document');
    if (member) return readByType(await memberOf(source, name, member));
    if (page && container !== 'pdf')
      throw new UserError('only a PDF has pages to show as images. Leave out page.');
    return page ? readImage(source, page) : readDocument(source, name);
  }
  if (member || page || pages || sheet)
    throw new UserError(
      'it is no document or archive, so page, pages, sheet and member do not apply. Leave them out.',
    );
  if (imageTypeOf(body)) {
    requireWhole(source, 'image');
    return readImage(source);
  }

  const isUnlabelled = UNKNOWN_TYPE.test(type);
  const mayBeHtml =
    HTML_TYPE.test(type) || (isUnlabelled && HTML_START.test(start.replace(/^\xef\xbb\xbf/, '')));
  const { text, notes } = decode(body, { ...source, mayBeHtml });
  if (isBinary(text, TEXT_TYPE.test(type))) throw await binaryRefusal(body, type);
  if (MARKDOWN_TYPE.test(type) && view !== 'raw' && text !== '') {
    return {
      kind: 'text',
      text: source.links === false ? withoutTargets(text) : text,
      syntax: 'converted',
      notes,
    };
  }
  const isHtml = mayBeHtml || (isUnlabelled && HTML_START.test(text.slice(0, 1024)));
  // Many an API leaves its framework's text/html on a JSON reply.
  if (!isHtml || isJson(text)) return { kind: 'text', text, syntax: 'plain', notes };
  if (view === 'raw') return { kind: 'text', text, syntax: 'html', notes };

  const { readHtml } = await import('./html/read-html.ts');
  const read = readHtml(text, source);
  return {
    kind: 'text',
    text: read.markdown,
    start: read.start,
    syntax: 'converted',
    notes: [...read.notes, ...notes],
  };
}

function requireWhole({ isCut, body }: Source, what: string): void {
  if (!isCut) return;
  throw new UserError(
    `the ${what} is larger than ${body.length} bytes, and a part cannot be read. The user can raise --max-bytes.`,
  );
}

/** Random bytes are about one tenth control characters. What is labelled as text may have a few strays. */
function isBinary(text: string, isLabelledText: boolean): boolean {
  const sample = text.slice(0, 8192);
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is counted
  const controls = sample.match(/[\x00-\x07\x0e-\x19\x1c\x1d]/g)?.length ?? 0;
  return controls > (isLabelledText ? Math.max(4, sample.length / 20) : sample.length / 1000);
}

function isJson(text: string): boolean {
  try {
    return /^\s*[[{]/.test(text) && typeof JSON.parse(text) === 'object';
  } catch {
    return false;
  }
}

async function binaryRefusal(body: Buffer, type: string): Promise<UserError> {
  const { fileTypeFromBuffer } = await import('./file-type.lazy.ts');
  const detected = await fileTypeFromBuffer(body.subarray(0, 4100)).catch(() => undefined);
  const names = new Set([type.slice(0, 100), detected?.mime].filter(Boolean));
  return new UserError(
    `it is a binary file (${[...names].join(', in fact ') || 'of unknown type'}). ` +
      'This server reads HTML, text, JSON, PDF, Office documents and common images: look for it in one of those.',
  );
}
