import { isUtf8 } from 'node:buffer';
import { NON_ASCII_SEQUENCE } from '@plumbline-mcp/kit';

/** How many of `bytes` it takes for `decodeText` to give `text`, which is what they start with. */
export function lengthInBytes(bytes: Buffer, text: string): number {
  const asUtf8 = Buffer.from(text);
  if (asUtf8.equals(bytes.subarray(0, asUtf8.length))) return asUtf8.length;
  let extraBytes = 0;
  for (const { 0: run, index } of bytes.toString('latin1', 0, asUtf8.length).matchAll(NON_ASCII_SEQUENCE)) {
    if (index - extraBytes >= text.length) break;
    extraBytes += run.length - (run.length === 4 ? 2 : 1);
  }
  return text.length + extraBytes;
}

/** Whether these are UTF-8, perhaps with some damage. Text in other encodings forms a valid sequence now and then. */
export function isMostlyUtf8(bytes: Buffer): boolean {
  if (isUtf8(bytes)) return true;
  let balance = 0;
  for (const [run] of bytes.toString('latin1').matchAll(NON_ASCII_SEQUENCE))
    balance += run.length === 1 ? -2 : 1;
  return balance >= 0;
}
