// Any user of a machine can reach a loopback port. So a server that holds one user's data takes a token that only they
// can read.
import { linkSync, lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode, UserError } from '../../common/errors.ts';

/** The token in a state directory, which is made at its first use. */
export function localToken(directory: string): { token: string; file: string } {
  const file = join(directory, '.mcp-auth-token');
  try {
    const stats = lstatSync(file, { throwIfNoEntry: false });
    // A token that others could read is no longer a secret.
    const isSpoiled = stats && (stats.size < 32 || (process.platform !== 'win32' && stats.mode & 0o077));
    if (isSpoiled) rmSync(file);
    if (!stats || isSpoiled) create(directory, file);
    return { token: readFileSync(file, 'utf8').trim(), file };
  } catch (error) {
    throw new UserError(
      `A token cannot be kept in ${file} (${errorCode(error)}). Set MCP_AUTH_TOKEN, or add --allow-unauthenticated if every user of this machine may call the tools.`,
    );
  }
}

/** By a link, so that servers which start together agree on one whole token. */
function create(directory: string, file: string): void {
  const draft = `${file}.${crypto.randomUUID()}`;
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  const token = Buffer.from(crypto.getRandomValues(new Uint8Array(32))).toString('base64url');
  writeFileSync(draft, `${token}\n`, { mode: 0o600, flush: true });
  try {
    linkSync(draft, file);
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  } finally {
    rmSync(draft);
  }
}
