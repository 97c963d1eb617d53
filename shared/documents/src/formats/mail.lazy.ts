// An .eml or an Outlook .msg: its headers, its body and a list of its attachments.
import { decompressRTF } from '@kenjiuno/decompressrtf';
import MsgReader from '@kenjiuno/msgreader/lib/MsgReader.js';
import iconv from 'iconv-lite';
import PostalMime, { type Address } from 'postal-mime';
import type { OpenDocument, OpenOptions, Section } from '../section.ts';
import { fileNames, oneLine, sectionOf } from './marks.ts';

interface Message {
  headers: Record<string, string | undefined>;
  html: string | undefined;
  text: string | undefined;
  attachments: { name: string | undefined; id: string | undefined; content(): Uint8Array }[];
}

export async function open(bytes: Buffer, options: OpenOptions): Promise<OpenDocument> {
  const { headers, html, text, attachments } = await (bytes[0] === 0xd0
    ? parseMsg(bytes, options)
    : parseEml(bytes));
  const names = fileNames(attachments.map(({ name }) => name));
  const members = attachments.map(({ id, content }, index) => ({
    name: names[index] as string,
    id: id?.replaceAll(/^<|>$/g, ''),
    isAttached: true,
    read: async () => Buffer.from(content()),
  }));

  async function* sections(): AsyncGenerator<Section> {
    const memberOf = (source: string) => members.find(({ id }) => `cid:${id}` === source)?.name;
    // The HTML is what a mail program shows. The plain text beside it may only say so.
    const body = html && (await import('./markdown.lazy.ts')).toMarkdown(html, memberOf);
    yield* sectionOf(undefined, [
      Object.entries(headers)
        .flatMap(([name, value]) => (value ? `${name}: ${oneLine(value)}` : []))
        .join('\n'),
      (body || text || '').replaceAll('\r\n', '\n'),
      members.map(({ name }) => `[Attachment](${name})`).join('\n'),
    ]);
  }
  return { format: 'message', sections: sections(), notes: [], members };
}

const person = (name: string | undefined, address: string | undefined): string =>
  name && address && name !== address ? `${name} <${address}>` : name || address || '';

async function parseEml(bytes: Buffer): Promise<Message> {
  const mail = await PostalMime.parse(bytes.subarray(bytes.indexOf('\ufeff') === 0 ? 3 : 0));
  const people = (list: Address[] | undefined): string | undefined =>
    list
      ?.map(({ name, address, group }) => (group ? `${name}: ${people(group)}` : person(name, address)))
      .join(', ');
  const typical: Record<string, string> = {
    'message/rfc822': 'message.eml',
    'text/calendar': 'invitation.ics',
  };
  return {
    headers: {
      Subject: mail.subject,
      From: people(mail.from && [mail.from]),
      To: people(mail.to),
      Cc: people(mail.cc),
      Bcc: people(mail.bcc),
      Date: mail.headers.find(({ key }) => key === 'date')?.value,
    },
    html: mail.html,
    text: mail.text,
    attachments: mail.attachments.map(({ filename, mimeType, contentId, content }) => ({
      name: filename ?? typical[mimeType],
      id: contentId,
      content: () => new Uint8Array(content as ArrayBuffer),
    })),
  };
}

async function parseMsg(bytes: Buffer, { inline }: OpenOptions): Promise<Message> {
  const encodingOf = (page: number | undefined, otherwise: string) =>
    iconv.encodingExists(`cp${page}`) ? `cp${page}` : otherwise;
  const readerOf = () => new MsgReader.default(new Uint8Array(bytes).buffer);
  // Older messages keep their text in a code page, which a first reading finds.
  const { messageCodepage, internetCodepage } = readerOf().getFileData();
  const reader = readerOf();
  reader.parserConfig = { ansiEncoding: encodingOf(messageCodepage ?? internetCodepage, 'cp1252') };
  const mail = reader.getFileData();
  if (mail.error) throw new Error(mail.error);
  const people = (type: string) =>
    mail.recipients
      ?.filter(({ recipType = 'to' }) => recipType === type)
      .map((it) => person(it.name, it.smtpAddress ?? it.email))
      .join(', ');
  const rtf = mail.compressedRtf && !mail.body && Buffer.from(decompressRTF([...mail.compressedRtf]));
  return {
    headers: {
      Subject: mail.subject,
      From: person(mail.senderName, mail.senderSmtpAddress ?? mail.senderEmail),
      To: people('to'),
      Cc: people('cc'),
      Bcc: people('bcc'),
      Date: mail.clientSubmitTime ?? mail.messageDeliveryTime,
      Starts: mail.apptStartWhole,
      Ends: mail.apptEndWhole,
      Location: mail.apptLocation,
    },
    html:
      mail.bodyHtml ??
      (mail.html && !mail.body
        ? iconv.decode(Buffer.from(mail.html), encodingOf(internetCodepage, 'utf-8'))
        : undefined),
    text: rtf ? await inline?.(rtf, 'body.rtf') : mail.body,
    attachments: (mail.attachments ?? []).map((it) => ({
      name: it.innerMsgContent ? `${it.name}.msg` : (it.fileName ?? it.fileNameShort),
      id: it.pidContentId,
      content: () => reader.getAttachment(it).content,
    })),
  };
}
