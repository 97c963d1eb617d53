import type { IncomingHttpHeaders } from 'node:http';
import type { Tool } from '@plumbline-mcp/kit';
import { fieldsOf } from '../domain/messages.ts';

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

type Listed = Pick<Tool<never>, 'listing'> | undefined;

/** The given arguments that a tool marks with `x-mcp-header`, each under the name of its header. */
export function mirroredArguments(tool: Listed, args: unknown): [header: string, value: unknown][] {
  return Object.entries(tool?.listing?.inputSchema?.properties ?? {}).flatMap(([argument, schema]) => {
    const suffix = fieldsOf(schema)['x-mcp-header'];
    const value = fieldsOf(args)[argument] ?? undefined;
    return suffix && value !== undefined ? [[`Mcp-Param-${suffix}`, value]] : [];
  });
}

/** `mirrorFault` for those arguments, which the SDK checks only in its McpServer. */
export const paramHeaderFault = (
  tool: Listed,
  args: unknown,
  headers: IncomingHttpHeaders,
): string | undefined =>
  mirroredArguments(tool, args)
    .map(([header, value]) => mirrorFault(headers, header, value))
    .find(Boolean);

function decode(header: string): string | undefined {
  const encoded = /^=\?base64\?(.*)\?=$/.exec(header)?.[1];
  if (encoded === undefined) return PLAIN.test(header) ? header : undefined;
  return BASE64.test(encoded) ? Buffer.from(encoded, 'base64').toString() : undefined;
}
