// These libraries come without types, or with types that do not describe their exports.

declare module 'html-encoding-sniffer' {
  export default function sniff(bytes: Uint8Array, options: { defaultEncoding: string }): string;
}

declare module 'robots-parser' {
  export default function parse(
    url: string,
    text: string,
  ): {
    isDisallowed(url: string, agent?: string): boolean | undefined;
    getMatchingLineNumber(url: string, agent?: string): number;
  };
}

// The parser alone, without the package's tables of properties.
declare module 'css-tree/parser' {
  export { parse as default } from 'css-tree';
}
