export { type Launched, launch, type TransportName } from './launch.ts';
export { type CommandLine, ServerProcess } from './process.ts';
export { type ClientFeatures, type Reply, Session } from './session.ts';
export { StreamTransport } from './transports.ts';
