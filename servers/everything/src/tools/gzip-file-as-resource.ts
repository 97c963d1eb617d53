import { promisify } from 'node:util';
import type { ContentBlock } from '@modelcontextprotocol/server';
import { ADDS, defineTool, textBlock } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { download } from '../domain/download.ts';
import { sessionFileUri } from '../domain/session-files.ts';

const mimeType = 'application/gzip';

export const gzipFileAsResource = defineTool(
  'gzip-file-as-resource',
  {
    title: 'Compress a file into a resource',
    description:
      "Compresses a data: URI with gzip and adds the result to this client's resources, in place of one with the same name. It downloads an http(s) URL only from domains that the operator lists.",
    inputSchema: z.object({
      name: z
        .string()
        .min(1)
        .max(255)
        .refine((name) => !/\p{Surrogate}/u.test(name), 'Must be whole characters')
        .default('README.md.gz')
        .describe('The name of the new resource.'),
      data: z.string().default('data:text/markdown,%23%20Everything%0A').describe('A data: URI, or a URL.'),
      outputType: z
        .enum(['resourceLink', 'resource'])
        .default('resourceLink')
        .describe('Return a link, or the bytes.'),
    }),
    annotations: { ...ADDS, idempotentHint: true, openWorldHint: true },
    // The operator's own limit on a download is the one that counts.
    deadlineMs: 3_600_000,
  },
  async ({ name, data, outputType }, { peer, downloadLimits }: Dependencies, ctx) => {
    const { gzip } = await import('node:zlib');
    const compressed = await promisify(gzip)(await download(data, downloadLimits, ctx.signal));
    const dropped = peer.files.save(name, compressed);
    const uri = sessionFileUri(name);
    peer.listChanged('resources');
    peer.touch(uri);
    const block: ContentBlock =
      outputType === 'resource'
        ? { type: 'resource', resource: { uri, mimeType, blob: compressed.toString('base64') } }
        : { type: 'resource_link', uri, name, mimeType };
    const notes = dropped.length > 0 ? [textBlock(`Dropped to make room: ${dropped.join(', ')}.`)] : [];
    return { content: [block, ...notes] };
  },
);
