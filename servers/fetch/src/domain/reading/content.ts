/** How much of an HTML page to keep: its main content, all of it, or its source. */
export type View = 'article' | 'whole' | 'raw';

/** `converted` is Markdown that this server made. The others are the body as it came. */
export type Syntax = 'converted' | 'html' | 'plain';

/** A part of a document: some pages or a sheet as text, one page as an image, or a file inside it. */
export interface Part {
  pages?: string | undefined;
  sheet?: string | undefined;
  page?: number | undefined;
  member?: string | undefined;
}

export interface Source {
  body: Uint8Array;
  contentType: string;
  url: string;
  part?: Part | undefined;
  /** Set for a file out of an archive or a message. */
  name?: string;
  /** Whether the download stopped at the byte limit. */
  isCut: boolean;
  view: View;
  encoding: string | undefined;
  /** Whether links and images keep their URLs. */
  links?: boolean;
  /** The part of the URL after `#`, decoded. */
  fragment?: string | undefined;
  /** The most that the host takes, if that is less than a model does. */
  maxImageBytes?: number | undefined;
  /** The time at which a long document hands back what it has. */
  stopAt: number;
}

export type Content = { notes: string[] } & (
  | {
      kind: 'text';
      text: string;
      syntax: Syntax /** The UTF-16 index of the URL's fragment. */;
      start?: number | undefined;
    }
  | { kind: 'image'; base64: string; mimeType: string }
);

/** A place by its UTF-16 index. Its text is made only if the place is listed. */
export interface Hit {
  index: number;
  describe(): string;
}
