import { isUtf8 } from 'node:buffer';
import { getBOMEncoding, normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { decodeText, UserError, utf16OrderOf } from '@plumbline-mcp/kit';
import sniffHtmlEncoding from 'html-encoding-sniffer';
import iconv from 'iconv-lite';
import type { Source } from './content.ts';

const SAMPLE_BYTES = 256 * 1024;
const ADVICE = 'If the text is garbled, name the right character set in encoding.';

/** Character sets of the web that iconv-lite does not have. */
const BROWSER_ONLY = /^(iso-2022-jp|iso-8859-8-i|x-mac-cyrillic|x-user-defined)$/;

type Hints = Pick<Source, 'contentType' | 'encoding' | 'isCut'> & { mayBeHtml: boolean };

/** In a browser's order: the byte-order mark, the reader's choice, the header, the document, then UTF-8. */
export function decode(body: Buffer, hints: Hints): { text: string; notes: string[] } {
  const { contentType, encoding, isCut, mayBeHtml } = hints;
  const chosen = known(encoding);
  if (encoding && !chosen) {
    throw new UserError(
      `"${encoding}" is not a character set of the web. Try utf-8, windows-1252, gbk or shift_jis.`,
    );
  }
  const declared =
    getBOMEncoding(body) ??
    chosen ??
    known(/;\s*charset\s*=\s*["']?([\w.:-]+)/i.exec(contentType)?.[1]) ??
    declaredInside(body, mayBeHtml) ??
    utf16OrderOf(body);
  const name = declared ?? 'utf-8';
  const text = toText(body, name, isCut);
  if (!declared && text.includes('\ufffd') && !isUtf8(body)) {
    const note = `The page names no character set and is not UTF-8, so stray bytes were read as windows-1252. ${ADVICE}`;
    return { text: decodeText(body), notes: [note] };
  }
  const isDamaged = text.includes('\ufffd') && !(name === 'utf-8' && isUtf8(body));
  return { text, notes: isDamaged ? [`Some bytes are not valid ${name} and show as \ufffd. ${ADVICE}`] : [] };
}

/** A cut download may end in half a character, which a streaming decoder holds back. */
function toText(body: Buffer, name: string, isCut: boolean): string {
  if (BROWSER_ONLY.test(name)) return new TextDecoder(name).decode(body, { stream: isCut });
  // Browsers read GBK as its superset.
  const charset = name === 'gbk' ? 'gb18030' : name;
  return isCut ? iconv.getDecoder(charset).write(body) : iconv.decode(body, charset);
}

function known(label: string | undefined): string | undefined {
  const name = label ? normalizeEncoding(label) : undefined;
  return name && name !== 'replacement' ? name : undefined;
}

/** A browser starts over when it meets a `<meta>` beyond the first 1,024 bytes, so later ones count too. */
function declaredInside(body: Buffer, mayBeHtml: boolean): string | undefined {
  const start = body.toString('latin1', 0, SAMPLE_BYTES);
  const markup = /<!--.*?(?:-->|$)|<script\b.*?(?:<\/script|$)|(<meta[\s/][^<>]*>)/gis;
  for (const [, meta] of mayBeHtml ? start.matchAll(markup) : []) {
    const name = meta && known(sniffHtmlEncoding(Buffer.from(meta, 'latin1'), { defaultEncoding: '' }));
    if (name) return name;
  }
  const label = /^(?:<\?xml[^>]{0,100}encoding\s*=\s*|@charset )["']([\w.:-]+)/.exec(start)?.[1];
  // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
  return known(label)?.replace(/^utf-16.*/, 'utf-8');
}
