// `@plumbline-mcp/kit/extend`: for the few servers that return an `extension` from `open`.
export type { Connection, ListName } from './connection.ts';
export { type Extension, eraOf, type HttpHandler, type Streams } from './extension.ts';
export { allowCors } from './gate/origins.ts';
export { LOG_LEVELS } from './log.ts';
export type { Service } from './service.ts';
export { isRecord } from './tools/repair.ts';
export { callTool } from './tools/serve.ts';
export { type Exchange, refusal } from './transports/http-exchange.ts';
export { MAX_REQUEST_BYTES, parseJson } from './transports/json-rpc.ts';
export { LineReader } from './transports/line-reader.ts';
export { serveStreams } from './transports/stdio.ts';
