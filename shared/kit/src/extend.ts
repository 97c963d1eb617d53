// `@plumbline-mcp/kit/extend`: for the few servers that return an `extension` from `open`.
export { callTool } from './calls/call-tool.ts';
export { isRecord, parseJson } from './common/json.ts';
export { LOG_LEVELS } from './common/log.ts';
export { refusal } from './http/exchange.ts';
export { allowCors } from './http/origins.ts';
export { listen } from './launch/run-server.ts';
export type * from './protocol/extension.ts';
export { eraOf, MAX_REQUEST_BYTES } from './protocol/json-rpc.ts';
export { LineReader } from './stdio/line-reader.ts';
export { serveStreams } from './stdio/serve.ts';
