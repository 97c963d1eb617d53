import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { excerpt, type SafePath, UserError } from '@plumbline-mcp/kit';
import type { Repository } from '../../domain/access/repository.ts';
import type { Incoming } from '../../domain/guard/disk.ts';
import { bytesOf, showRawPath } from '../../domain/guard/disk.ts';

// Reads patches, and works out the paths that they write. A patch is bytes, since the files in it may have any encoding.

const MAX_PATCH_BYTES = 64 * 1024 * 1024;

export function readPatch(file: SafePath): Buffer {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile())
    throw new UserError(`${excerpt(file, 500)} is not a file. Name a patch, or pass its text as "patch".`);
  if (stats.size > MAX_PATCH_BYTES) throw new UserError('The patch is over 64 MiB. Split it.');
  return readFileSync(file);
}

/** Takes off what an editor or a chat does to a patch: a byte order mark, CRLF on git's own lines, a lost last line break. */
export function tidy(patch: Buffer): Buffer {
  const text = patch.toString('latin1').replace(/^\xef\xbb\xbf/, '');
  if (/^(\xff\xfe|\xfe\xff)/.test(text))
    throw new UserError('The patch is saved as UTF-16, which git cannot read. Save it as UTF-8.');
  const unix = /^(diff --git|\+\+\+) .*\r\n/m.test(text) ? text.replaceAll('\r\n', '\n') : text;
  return bytesOf(unix.endsWith('\n') ? unix : `${unix}\n`);
}

export const isMail = (patch: Buffer): boolean =>
  /^(From .*\n)?([\w-]+:.*\n([ \t].*\n)*)*Subject:/i.test(
    patch.toString('latin1', 0, 65_536).replaceAll('\r', ''),
  );

/** The diffs in a mailbox, decoded. */
export async function diffsIn(repo: Repository, mailbox: Buffer): Promise<Buffer[]> {
  const folder = mkdtempSync(join(tmpdir(), 'plumbline-mail-'));
  try {
    await repo.query(['mailsplit', '-b', '--keep-cr', `-o${folder}`], { input: mailbox });
    const diffs: Buffer[] = [];
    for (const name of readdirSync(folder).sort()) {
      const input = readFileSync(join(folder, name));
      await repo.query(['mailinfo', join(folder, 'message'), join(folder, 'diff')], { input });
      diffs.push(readFileSync(join(folder, 'diff')));
    }
    return diffs;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export async function writtenByPatch(repo: Repository, input: Buffer): Promise<Incoming[]> {
  // Git lists a renamed file by its new name only.
  const listings = await Promise.all(
    [[], ['--reverse']].map((options) =>
      repo.rawRecords(['apply', '--numstat', '-z', '--whitespace=nowarn', ...options], { input }),
    ),
  );
  const paths = new Set(listings.flat().map((record) => record.replace(/^\S+\t\S+\t/, '')));
  const outside = [...paths].find((path) => /^[\\/]|(^|[\\/])(\.\.|\.git)([\\/]|$)/i.test(path));
  if (outside)
    throw new UserError(
      `Nothing was changed: the patch names ${excerpt(showRawPath(outside))}, outside the work tree.`,
    );
  return [...paths].map((path) => ({ path }));
}

/** The rest of the mailbox that is being applied. */
export async function writtenByMailsLeft(repo: Repository): Promise<Incoming[]> {
  const folder = join(repo.layout.gitDir, 'rebase-apply');
  const diffs: Buffer[] = [];
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    if (/^\d+$/.test(name)) diffs.push(...(await diffsIn(repo, readFileSync(join(folder, name)))));
  }
  const all = Buffer.concat(diffs);
  return all.length > 0 ? writtenByPatch(repo, all) : [];
}
