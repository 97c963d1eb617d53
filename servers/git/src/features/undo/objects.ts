import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '@plumbline-mcp/kit';
import { contentOf } from '../../domain/access/layouts.ts';
import type { Repository } from '../../domain/access/repository.ts';

/** Loaded on first use, because importing it would slow every start. */
const crypto = () => process.getBuiltinModule('node:crypto');

const KEY_FILE = 'plumbline-undo.key';
const CIPHER = 'aes-256-gcm';
const [IV_BYTES, TAG_BYTES] = [12, 16];

export const hashNameOf = ({ layout }: Repository): string =>
  /^\s*objectformat\s*=\s*sha256/im.test(contentOf(join(layout.commonDir, 'config')) ?? '')
    ? 'sha256'
    : 'sha1';

/** Writes a loose object. Each step has a tree and a commit, and a process for each would double a small call's time. */
export function writeObject(repo: Repository, type: 'tree' | 'commit', content: Buffer): string {
  const bytes = Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]);
  const id = crypto().createHash(hashNameOf(repo)).update(bytes).digest('hex');
  const objects = join(repo.layout.commonDir, 'objects');
  const folder = join(objects, id.slice(0, 2));
  if (existsSync(join(folder, id.slice(2)))) return id;
  // In a shared repository, the others must be able to use what is made here.
  const { mode } = statSync(objects);
  if (mkdirSync(folder, { recursive: true })) chmodSync(folder, mode);
  const draft = join(folder, `tmp_obj_${crypto().randomUUID()}`);
  writeFileSync(draft, process.getBuiltinModule('node:zlib').deflateSync(bytes));
  chmodSync(draft, mode & 0o444);
  renameSync(draft, join(folder, id.slice(2)));
  return id;
}

// A filter may be there to keep a file's text out of the object store, and may also drop part of it. So such a file is
// saved whole but encrypted, under a key that no clone or copy of the objects carries along.

export function seal({ layout }: Repository, content: Buffer): Buffer {
  const file = join(layout.gitDir, KEY_FILE);
  if (!existsSync(file)) writeFileSync(file, crypto().randomBytes(32), { mode: 0o600, flag: 'wx' });
  const iv = crypto().randomBytes(IV_BYTES);
  const cipher = crypto().createCipheriv(CIPHER, readFileSync(file), iv);
  return Buffer.concat([iv, cipher.update(content), cipher.final(), cipher.getAuthTag()]);
}

export function unseal({ layout }: Repository, sealed: Buffer): Buffer {
  try {
    const key = readFileSync(join(layout.gitDir, KEY_FILE));
    const cipher = crypto()
      .createDecipheriv(CIPHER, key, sealed.subarray(0, IV_BYTES))
      .setAuthTag(sealed.subarray(-TAG_BYTES));
    return Buffer.concat([cipher.update(sealed.subarray(IV_BYTES, -TAG_BYTES)), cipher.final()]);
  } catch {
    throw new UserError(
      `Nothing was changed: that step saved a file under the key ${KEY_FILE} in git's folder, which is gone or replaced. Ask the user to put it back.`,
    );
  }
}
