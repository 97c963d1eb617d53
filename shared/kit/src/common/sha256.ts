import type { Hash } from 'node:crypto';

/** A new hash. `node:crypto` is loaded only now, because importing it would slow every start. */
export const sha256 = (): Hash => process.getBuiltinModule('node:crypto').createHash('sha256');
