import { stat } from 'node:fs/promises';
import { basename, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  asPage,
  type CallContext,
  defineResource,
  listSome,
  Pace,
  type ResourceBody,
  type SafePath,
  toAbsolute,
} from '@plumbline-mcp/kit';
import type { Dependencies } from '../../dependencies.ts';
import { readBinary } from '../../domain/media.ts';
import { lstatIfExists, withFile } from '../../domain/open-file.ts';
import { readExcerpt } from '../../domain/text/excerpt.ts';
import { detectFormat, SAMPLE_BYTES } from '../../domain/text/format.ts';
import { reading } from '../../tools/define.ts';
import { completePath } from './completion.ts';
import type { filesAfter } from './queries.ts';
import { watchPath } from './watch.ts';

export const fileResource = defineResource(
  'file://{+path}',
  {
    name: 'file',
    title: 'File or directory',
    description:
      'A file as text or binary, or the listing of a directory. Subscribe to hear of changes. The list leaves out secrets, such as .env files.',
    complete: { path: completePath },
    list: async ({ after, limit }, { sandbox, walkers }: Dependencies, ctx) => {
      const input = { after: after && toAbsolute(after, sep), limit };
      const { files, secrets } = await walkers.run<Awaited<ReturnType<typeof filesAfter>>>(
        'queries',
        'filesAfter',
        input,
        sandbox,
        ctx,
      );
      // A list has no place for a notice.
      if (secrets.length > 0)
        ctx.log('notice', `The list leaves out ${listSome(secrets)}, which may hold secrets.`);
      const resources = [];
      for (const { path, name, relative } of files) {
        resources.push({
          uri: pathToFileURL(path).href,
          name,
          title: relative,
          size: (await lstatIfExists(path))?.size,
        });
      }
      return resources;
    },
    watch: ({ uri }, dependencies: Dependencies, changed) =>
      reading(dependencies, [uri], () => watchPath(dependencies, dependencies.sandbox.resolve(uri), changed)),
  },
  ({ uri }, dependencies: Dependencies, ctx) =>
    reading(dependencies, [uri], () => read(dependencies, dependencies.sandbox.resolve(uri), ctx)),
);

async function read(
  { sandbox, walkers, converter }: Dependencies,
  path: SafePath,
  ctx: CallContext,
): Promise<ResourceBody> {
  if ((await stat(path)).isDirectory()) {
    const listing = await walkers.run<{ structuredContent: { content: string } }>(
      'walk',
      'list_directory',
      { path },
      sandbox,
      ctx,
    );
    return asPage({ mimeType: 'text/plain', text: listing.structuredContent.content });
  }
  const isText = await withFile(path, async (file) =>
    Boolean(await detectFormat(await file.read(0, SAMPLE_BYTES))),
  );
  const mimeType = await mimeTypeOf(basename(path), isText);
  if (!isText) return { mimeType, blob: (await withFile(path, readBinary)).toString('base64') };
  return asPage({ mimeType, text: await readExcerpt(converter, path, ctx.budget, new Pace(ctx)) });
}

async function mimeTypeOf(path: string, isText: boolean): Promise<string> {
  const { default: mime } = await import('mime/lite');
  const type = mime.getType(path);
  if (!isText) return type ?? 'application/octet-stream';
  // Endings are ambiguous: by the registry, a .ts file is a video.
  return type && /^text\/|json|xml|yaml|toml|javascript/.test(type) ? type : 'text/plain';
}
