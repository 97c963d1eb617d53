export type { ConnectOptions } from './connect.ts';
export { bundleCommand, cleanExit, connect, connectInProcess, connectToUrl, EVERY_MODE } from './connect.ts';
export { type Files, temporaryDirectory, writeFiles } from './files.ts';
export { needs } from './needs.ts';
export { RawClient } from './raw-client.ts';
export type { Tour } from './tour.ts';
