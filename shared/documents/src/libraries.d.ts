/** The bundler turns this into each file's name with its bytes as base64. */
declare module 'directory:*' {
  const files: Record<string, string>;
  export default files;
}

/** Imported `with { type: 'bytes' }`. */
declare module '*.wasm' {
  const bytes: Uint8Array;
  export default bytes;
}
