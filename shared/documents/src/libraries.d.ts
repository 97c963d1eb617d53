/** Imported `with { type: 'bytes' }`. */
declare module '*.wasm' {
  const bytes: Uint8Array;
  export default bytes;
}
