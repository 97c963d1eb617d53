import type { IncomingHttpHeaders } from 'node:http';
import type { Tool } from '@plumbline-mcp/kit';
import { isRecord } from '@plumbline-mcp/kit/extend';

const PLAIN = /^[\t\x20-\x7e]*$/;
const DECIMAL = /^-?\d+(\.\d+)?$/;
const BASE64 = /^(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/;

/** From 2026-07-28, parts of the body are repeated in headers. Says how `name` fails to repeat `value`, if it does. */
export function mirrorFault(headers: IncomingHttpHeaders, name: string, value: unknown): string | undefined {
  const header = headers[name.toLowerCase()];
  if (header === undefined) return `the ${name} header is missing`;
  const text = decode(String(header));
  if (text === undefined) return `the ${name} header is neither plain ASCII nor valid Base64`;
  const isSame =
    (typeof value !== 'object' && text === String(value)) || (DECIMAL.test(text) && Number(text) === value);
  return isSame ? undefined : `the ${name} header differs from the body`;
}

/** The same for the arguments that a tool marks with `x-mcp-header`, which the SDK checks only in its McpServer. */
export function paramHeaderFault(
  tool: Pick<Tool<never>, 'listing'> | undefined,
  args: unknown,
  headers: IncomingHttpHeaders,
): string | undefined {
  if (!isRecord(args)) return undefined;
  for (const [argument, schema] of Object.entries(tool?.listing?.inputSchema?.properties ?? {})) {
    const suffix = isRecord(schema) ? schema['x-mcp-header'] : undefined;
    const value = args[argument];
    if (!suffix || value === undefined || value === null) continue;
    const fault = mirrorFault(headers, `Mcp-Param-${suffix}`, value);
    if (fault) return fault;
  }
  return undefined;
}

function decode(header: string): string | undefined {
  const encoded = /^=\?base64\?(.*)\?=$/.exec(header)?.[1];
  if (encoded === undefined) return PLAIN.test(header) ? header : undefined;
  return BASE64.test(encoded) ? Buffer.from(encoded, 'base64').toString() : undefined;
}
