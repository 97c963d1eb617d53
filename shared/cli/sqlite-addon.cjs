// SQLite's addon is no dependency of this package, or npx would fetch it, and on Node 20 compile it, before starting
// any server. It is installed beside the memory server when that is first needed, unless Node's own SQLite will do.
const { spawnSync } = require('node:child_process');
const { mkdtempSync, renameSync, rmSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');

const ADDON = 'better-sqlite3';
/** Earlier ones can lose a write when several processes share a database. */
const SAFE_SQLITE = '3.51.3';

/** @param {string} server The memory server's folder. */
exports.ensureSqlite = (server) => {
  const builtIn = process.versions.sqlite ?? '0';
  if (builtIn.localeCompare(SAFE_SQLITE, 'en', { numeric: true }) >= 0) return;
  try {
    require.resolve(ADDON, { paths: [server] });
  } catch {
    install(server);
  }
};

/** @param {string} server */
function install(server) {
  process.stderr.write("Installing SQLite's addon. Where it must be compiled, this takes a minute or two…\n");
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
    if (spawnSync(command, { cwd: draft, shell: true, stdio: ['ignore', 2, 2] }).status !== 0)
      throw new Error('npm failed');
    renameSync(join(draft, 'node_modules'), join(server, 'node_modules'));
  } catch (error) {
    process.stderr.write(
      `It was not installed (${error}). To do it yourself: npm install ${ADDON}, or with -g beside a global install.\n`,
    );
  } finally {
    if (draft) rmSync(draft, { recursive: true, force: true });
  }
}
