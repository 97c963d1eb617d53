// Small files, written part by part.
import { crc32, deflateRawSync } from 'node:zlib';

/** A zip of these files. `claimedSize` is what its directory says of each. */
export function zip(files, claimedSize) {
  const [parts, directory] = [[], []];
  for (const [name, text] of Object.entries(files)) {
    const [path, data] = [Buffer.from(name), deflateRawSync(text)];
    const fields = Buffer.alloc(26);
    fields.writeUInt16LE(8, 4);
    for (const [at, value] of [
      crc32(text),
      data.length,
      claimedSize ?? Buffer.byteLength(text),
      path.length,
    ].entries())
      fields.writeUInt32LE(value, 10 + 4 * at);
    const offset = Buffer.alloc(14);
    offset.writeUInt32LE(Buffer.concat(parts).length, 10);
    parts.push(Buffer.from('PK\x03\x04'), fields, path, data);
    directory.push(Buffer.from('PK\x01\x02\0\0'), fields, offset, path);
  }
  const end = Buffer.concat([Buffer.from('PK\x05\x06'), Buffer.alloc(18)]);
  end.writeUInt16LE(directory.length / 4, 10);
  end.writeUInt32LE(Buffer.concat(directory).length, 12);
  end.writeUInt32LE(Buffer.concat(parts).length, 16);
  return Buffer.concat([...parts, ...directory, end]);
}

const OFFICE = 'http://schemas.openxmlformats.org/officeDocument/2006';
const WORD = `xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="${OFFICE}/relationships" xmlns:m="${OFFICE}/math"`;

/** From `{id: [type, target]}`. */
export const relations = (all) =>
  `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${Object.entries(all)
    .map(
      ([id, [type, target]]) =>
        `<Relationship Id="${id}" Type="${OFFICE}/relationships/${type}" Target="${target}"${target.includes(':') ? ' TargetMode="External"' : ''}/>`,
    )
    .join('')}</Relationships>`;

export const run = (text, properties = '') =>
  `<w:r><w:rPr>${properties}</w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`;
export const paragraph = (runs, properties = '') => `<w:p><w:pPr>${properties}</w:pPr>${runs}</w:p>`;
export const item = (text, list, level = 0) =>
  paragraph(run(text), `<w:numPr><w:ilvl w:val="${level}"/><w:numId w:val="${list}"/></w:numPr>`);
export const level = (index, format, pattern, start = 1) =>
  `<w:lvl w:ilvl="${index}"><w:start w:val="${start}"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${pattern}"/></w:lvl>`;

/** A .docx. `parts` are such as `numbering` and `comments`, and `files` others by id, as `[type, name, content]`. */
export function word(body, parts = {}, files = {}) {
  const all = { ...files };
  for (const [name, xml] of Object.entries(parts))
    all[name] = [name, `${name}.xml`, `<w:${name} ${WORD}>${xml}</w:${name}>`];
  const typeOf = (part, kind) =>
    `<Override PartName="/word/${part}.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.${kind}+xml"/>`;
  return zip({
    '[Content_Types].xml': `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>${typeOf('document', 'document.main')}${Object.keys(
      parts,
    )
      .map((name) => typeOf(name, name))
      .join('')}</Types>`,
    '_rels/.rels': relations({ main: ['officeDocument', 'word/document.xml'] }),
    'word/document.xml': `<w:document ${WORD}><w:body>${body}</w:body></w:document>`,
    'word/_rels/document.xml.rels': relations(all),
    ...Object.fromEntries(
      Object.values(all)
        .filter((it) => it[2])
        .map(([, name, content]) => [`word/${name}`, content]),
    ),
  });
}

/** An .eml with this HTML body and these attachments. */
export function message(html, attachments = {}) {
  const part = (headers, content) =>
    `--x\r\n${headers}\r\nContent-Transfer-Encoding: base64\r\n\r\n${Buffer.from(content).toString('base64')}\r\n`;
  const files = Object.entries(attachments).map(([name, content]) =>
    part(
      `Content-Type: application/octet-stream\r\nContent-Disposition: attachment; filename="${name}"`,
      content,
    ),
  );
  return `Subject: =?utf-8?q?Caf=C3=A9?=\r\nFrom: a@example.com\r\nMIME-Version: 1.0\r\nContent-Type: multipart/mixed; boundary=x\r\n\r\n${part('Content-Type: text/html; charset=utf-8', html)}${files.join('')}--x--\r\n`;
}
