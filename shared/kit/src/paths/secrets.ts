// The well-known files that hold secrets. docs/security.md describes them.
import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { orUndefined } from '../common/json.ts';
import { pathTable } from './path-table.ts';
import { realPathOf } from './real-path.ts';

/** People edit these, so a call that names one exactly may use it. */
const settingsAt = pathTable([
  ...['.env', '.env.*', '*.env', '.envrc', '.dev.vars', '.npmrc', '.pypirc', '.htpasswd', '.*_history'],
  ...['secrets.json', 'secrets.y*ml', 'secrets.toml', 'credentials.json', 'client_secret*.json'],
  ...['*.tfvars', '*.tfstate', '*.tfstate.backup', '.claude.json', 'claude_desktop_config.json'],
]);

const keyAt = pathTable([
  ...['.ssh/**', 'id_rsa*', 'id_dsa*', 'id_ecdsa*', 'id_ed25519*', 'ssh_host_*_key', '.gnupg/**'],
  ...[
    '*.p12',
    '*.pfx',
    '*.ppk',
    '*.jks',
    '*.kdbx',
    '*.keychain-db',
    '.password-store/**',
    'share/keyrings/**',
  ],
  ...[
    '.aws/**',
    '.azure/**',
    '.config/gcloud/**',
    '.kube/config',
    '.docker/config.json',
    '.config/gh/hosts.yml',
  ],
  ...['.netrc', '_netrc', '.git-credentials', 'git/credentials', '.pgpass', '.my.cnf', '.vault-token'],
  ...['.cargo/credentials*', '.gem/credentials', 'credentials.tfrc.json', 'rclone.conf'],
  ...['Login Data', 'logins.json', 'key4.db', 'cookies.sqlite', 'Network/Cookies'],
  ...['.claude/.credentials.json', '.codex/auth.json', '.gemini/oauth_creds.json', 'opencode/auth.json'],
  '.mcp-auth-token',
]);

/** What the tables match, though it is made to be shared. */
const publicAt = pathTable([
  ...['*.pub', '*.example', '*.sample', '*.template', '*.dist', 'example.env', 'sample.env'],
  ...[
    '.ssh/config',
    '.ssh/config.d/',
    '.ssh/rc',
    '.ssh/known_hosts*',
    '.ssh/authorized_keys*',
    '.aws/config',
  ],
]);

const MAX_KEY_BYTES = 65_536;

/** Whether a file's text has a line that opens a private key, as OpenSSL, OpenSSH and GnuPG write it. */
export const holdsPrivateKey = (text: string): boolean =>
  /^-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----\r?$/m.test(text);

/** A .pem file may be a certificate, and a .key file a Keynote presentation. */
function isKeyFile(path: string): boolean {
  if (!/\.(pem|key|p8)$/i.test(path)) return false;
  const stats = orUndefined(() => statSync(path));
  if (!stats?.isFile() || stats.size > MAX_KEY_BYTES) return false;
  return holdsPrivateKey(orUndefined(() => readFileSync(path, 'latin1')) ?? '');
}

/** If `path` is a private key or a credential store: the folder in which its well-known name starts. */
export function holderOfKey(path: string): string | undefined {
  const holder = keyAt(path) ?? (isKeyFile(path) ? dirname(path) : undefined);
  return holder === undefined || publicAt(path) ? undefined : holder;
}

/** Whether searches, bulk replacements and resource lists must leave a file out. */
export const isSecret = (path: string): boolean =>
  holderOfKey(path) !== undefined || (settingsAt(path) !== undefined && !publicAt(path));

/** Whether a grant of `directory`, which holds the key at `path`, is meant for that key. A home folder never is. */
export function grantNamesKey(directory: string, path: string): boolean {
  if (directory === path || keyAt(join(directory, 'any'))) return true;
  if (directory !== dirname(path)) return false;
  // A name such as .netrc lies straight in a home folder, whoever's that is.
  const isHomeFile = keyAt(path) === directory && /^[._]/.test(basename(path));
  return !isHomeFile && directory !== realPathOf(homedir());
}
