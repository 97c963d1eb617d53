import wasm from '@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm' with { type: 'bytes' };
import decode, { init } from '@jsquash/jpeg/decode.js';
import type { Pixels } from './pixels.ts';
import { compile } from './webassembly.ts';

/** For a large photo this takes half the time and memory of the general decoder. */
export async function decodeJpeg(bytes: Uint8Array): Promise<Pixels> {
  // A new instance each time, since WebAssembly never gives memory back. Its warnings would go to stderr.
  const start = init as (module: unknown, options: object) => Promise<void>;
  await start(compile(wasm), { printErr() {} });
  return decode(bytes as unknown as ArrayBuffer);
}
