import { stat } from 'node:fs/promises';
import { basename, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  type CallContext,
  defineResource,
  Pace,
  type ResourceBody,
  type SafePath,
  toAbsolute,
} from '@plumbline-mcp/kit';
import { completePath } from './completion.ts';
import type { Dependencies } from './dependencies.ts';
import { withErrorAdvice } from './domain/errors.ts';
import { mimeTypeOf, readBinary } from './domain/media.ts';
import { lstatIfExists, withFile } from './domain/open-file.ts';
import { readExcerpt } from './domain/text/excerpt.ts';
import { detectFormat, SAMPLE_BYTES } from './domain/text/format.ts';
import type { Entry } from './domain/walk/folder.ts';
import { watchPath } from './domain/watch.ts';

export const fileResource = defineResource(
  'file://{+path}',
  {
    name: 'file',
    title: 'File or directory',
    description: 'A file as text or binary, or the listing of a directory. Subscribe to hear of changes.',
    complete: { path: completePath },
    list: withErrorAdvice(async ({ after, limit }, { sandbox, walkers }: Dependencies, ctx) => {
      const input = { after: after && toAbsolute(after, sep), limit };
      const resources = [];
      for (const { path, name, relative } of await walkers.run<Entry[]>('filesAfter', input, sandbox, ctx)) {
        resources.push({
          uri: pathToFileURL(path).href,
          name,
          title: relative,
          size: (await lstatIfExists(path))?.size,
        });
      }
      return resources;
    }),
    watch: withErrorAdvice(async (address, dependencies: Dependencies, changed) =>
      watchPath(dependencies, await resolve(address, dependencies), changed),
    ),
  },
  withErrorAdvice(async (address, dependencies: Dependencies, ctx) =>
    read(dependencies, await resolve(address, dependencies), ctx),
  ),
);

async function resolve({ uri }: { uri: string }, { sandbox, volumes }: Dependencies) {
  await volumes.reach(sandbox, uri);
  return sandbox.resolve(uri);
}

async function read(
  { sandbox, walkers, converter }: Dependencies,
  path: SafePath,
  ctx: CallContext,
): Promise<ResourceBody> {
  if ((await stat(path)).isDirectory()) {
    const listing = await walkers.run<{ structuredContent: { content: string } }>(
      'list_directory',
      { path },
      sandbox,
      ctx,
    );
    return { mimeType: 'text/plain', text: listing.structuredContent.content };
  }
  const isText = await withFile(path, async (file) =>
    Boolean(await detectFormat(await file.read(0, SAMPLE_BYTES))),
  );
  const mimeType = await mimeTypeOf(basename(path), isText);
  if (!isText) return { mimeType, blob: (await readBinary(path)).toString('base64') };
  return { mimeType, text: await readExcerpt(converter, path, ctx.budget, new Pace(ctx)) };
}
