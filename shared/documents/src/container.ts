/** `zip` holds Office, OpenDocument and EPUB too, and `ole` is the Office and Outlook of before 2007. */
export type Container = 'pdf' | 'zip' | 'ole' | 'rtf' | 'mail' | 'notebook';

/** By a file's first bytes. Messages and notebooks have no mark there, and are known by `name`. */
export function documentContainerOf(start: Uint8Array, name = ''): Container | undefined {
  const head = Buffer.from(start.subarray(0, 1024)).toString('latin1');
  if (head.startsWith('PK\x03\x04') || head.startsWith('PK\x05\x06')) return 'zip';
  if (head.startsWith('\xd0\xcf\x11\xe0')) return 'ole';
  if (/^(\xef\xbb\xbf)?\s*%PDF-\d/.test(head)) return 'pdf';
  // A web server or a printer may put lines of its own first. A text that only quotes the mark has no such name or bytes.
  if (/%PDF-\d/.test(head) && (/\.pdf$/i.test(name) || /%PDF-\d\.\d\s*%[\x80-\xff]{4}/.test(head)))
    return 'pdf';
  if (head.startsWith('{\\rtf')) return 'rtf';
  if (/\.(eml|mht|mhtml)$/i.test(name) && /^(\xef\xbb\xbf)?\s*(From |[\w-]+:)/.test(head)) return 'mail';
  return /\.ipynb$/i.test(name) && !head.includes('\0') ? 'notebook' : undefined;
}
