/// <reference path="../libraries.d.ts" />

/** Node's types do not have this global. */
export const compile = (bytes: Uint8Array): object =>
  new (Reflect.get(globalThis, 'WebAssembly').Module)(bytes);
