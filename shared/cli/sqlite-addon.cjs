// SQLite's addon is no dependency of this package, or npx would fetch it, and on Node 20 compile it, before starting
// any server. It is installed beside the memory server when that is first needed, unless Node's own SQLite will do.
const { spawn, spawnSync } = require('node:child_process');
const { mkdtempSync, renameSync, rmSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { text } = require('node:stream/consumers');

const ADDON = 'better-sqlite3';
/** Earlier ones can lose a write when several processes share a database. */
const SAFE_SQLITE = '3.51.3';

const server = join(__dirname, '../../servers/memory');

exports.hasSafeBuiltIn =
  (process.versions.sqlite ?? '0').localeCompare(SAFE_SQLITE, 'en', { numeric: true }) >= 0;

function hasAddon() {
  try {
    return Boolean(require.resolve(ADDON, { paths: [server] }));
  } catch {
    return false;
  }
}

/**
 * In the background, it gives a promise of why the install failed, or of ''.
 * @param {boolean} inBackground
 * @returns {Promise<string> | undefined}
 */
exports.installSqlite = (inBackground) => {
  if (exports.hasSafeBuiltIn || hasAddon()) return undefined;
  process.stderr.write("Installing SQLite's addon. Where it must be compiled, this takes a minute or two…\n");
  if (!inBackground) return void process.stderr.write(install());
  // Detached, since a host may stop the server first, and the next start should find the addon.
  const child = spawn(process.execPath, [__filename], {
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  return text(/** @type {import('node:stream').Readable} */ (child.stdout));
};

/** Returns why it failed, or ''. */
function install() {
  const dependencies = { [ADDON]: require(join(server, 'package.json')).optionalDependencies[ADDON] };
  let draft;
  try {
    draft = mkdtempSync(join(server, '.addon-'));
    writeFileSync(
      join(draft, 'package.json'),
      JSON.stringify({ dependencies, allowScripts: { [ADDON]: true } }),
    );
    // Without the two settings, npm would take over those of the npx or the global install that started us.
    const command =
      'npm install --prefix . --global=false --no-audit --no-fund --fetch-retries=0 --loglevel=error';
    const { status, stderr } = spawnSync(command, {
      cwd: draft,
      shell: true,
      windowsHide: true,
      encoding: 'utf8',
    });
    if (status !== 0) throw new Error(stderr.trim().split('\n').slice(0, 3).join(' ').slice(0, 400));
    renameSync(join(draft, 'node_modules'), join(server, 'node_modules'));
    return '';
  } catch (error) {
    // Another server may have been faster.
    if (hasAddon()) return '';
    return `SQLite's addon was not installed (${error}). Use Node 24, or run npm install ${ADDON}, with -g beside a global install.\n`;
  } finally {
    if (draft) rmSync(draft, { recursive: true, force: true });
  }
}

if (require.main === module) process.stdout.on('error', () => {}).write(install());
