import { statSync } from 'node:fs';
import { basename, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  type CallContext,
  defineResource,
  isInside,
  Pace,
  type ResourceBody,
  type SafePath,
  type Sandbox,
  toAbsolute,
} from '@plumbline-mcp/kit';
import { completePath } from './completion.ts';
import type { Dependencies } from './dependencies.ts';
import { advising } from './domain/failures.ts';
import { mimeTypeOf, readBase64 } from './domain/media.ts';
import { entryAt, withFile } from './domain/open-file.ts';
import { readExcerpt } from './domain/text/excerpt.ts';
import { detectFormat, SAMPLE_BYTES } from './domain/text/format.ts';
import { type Entry, Folder } from './domain/walk/folder.ts';
import { inSlices, walk } from './domain/walk/walk.ts';
import { watchPath } from './domain/watch.ts';
import { listingPage } from './tools/list-directory.ts';

/** Some clients encode the slashes when they fill in the template, and then only the variable is a path. */
const pathOf = ({ uri, path }: { uri: string; path: string }): string =>
  /^file:\/\/%2f/i.test(uri) ? path : uri;

export const fileResource = defineResource(
  'file://{+path}',
  {
    name: 'file',
    title: 'File or directory',
    description: 'A file as text or binary, or the listing of a directory. Subscribe to hear of changes.',
    complete: { path: completePath },
    list: advising(async ({ after, limit }, { sandbox }: Dependencies, ctx) => {
      const files = await filesAfter(sandbox, after && toAbsolute(after, sep), limit, new Pace(ctx));
      return files.map(({ path, name, relative }) => ({
        uri: pathToFileURL(path).href,
        name,
        title: relative,
        size: entryAt(path)?.size,
      }));
    }),
    watch: advising((address, { sandbox }: Dependencies, changed) =>
      watchPath(sandbox, sandbox.resolve(pathOf(address)), changed),
    ),
  },
  advising((address, { sandbox }: Dependencies, ctx) => read(sandbox, sandbox.resolve(pathOf(address)), ctx)),
);

async function read(sandbox: Sandbox, path: SafePath, ctx: CallContext): Promise<ResourceBody> {
  if (statSync(path).isDirectory()) {
    const { structuredContent } = await listingPage(sandbox, path, {}, ctx.budget);
    return { mimeType: 'text/plain', text: structuredContent.content };
  }
  const isText = await withFile(path, async (file) =>
    Boolean(await detectFormat(file.read(0, SAMPLE_BYTES))),
  );
  const mimeType = await mimeTypeOf(basename(path), isText);
  if (!isText) return { mimeType, blob: await readBase64(path) };
  return { mimeType, text: await readExcerpt(path, ctx.budget, new Pace(ctx)) };
}

/** The files of all allowed directories that git would not ignore, from just after the path `after`. */
async function filesAfter(
  sandbox: Sandbox,
  after: string | undefined,
  limit: number,
  pace: Pace,
): Promise<Entry[]> {
  const all = [...new Set(sandbox.directories.map(({ real }) => real))];
  const outermost = all.filter((path) => !all.some((other) => other !== path && isInside(other, path)));
  const start = after === undefined ? 0 : outermost.findIndex((directory) => isInside(directory, after));
  const files: Entry[] = [];
  for (const directory of start < 0 ? [] : outermost.slice(start)) {
    if (!sandbox.allows(directory, 'read') || !entryAt(directory)?.isDirectory()) continue;
    const resume =
      after !== undefined && isInside(directory, after) ? relative(directory, after).split(sep) : [];
    const entries = walk(Folder.open(sandbox, directory, { respectGitignore: true }), resume);
    for await (const { kept } of inSlices(entries, ({ kind }) => kind === 'file', pace)) {
      if (files.push(...kept) >= limit) return files.slice(0, limit);
    }
  }
  return files;
}
