// Preloaded into a server on Linux, so that it takes the branches for macOS. It stands in for two things that only
// macOS does: realpath gives the name that is on disk, and a privacy setting refuses a folder with EPERM.
const fs = require('node:fs');
const { basename, dirname, join } = require('node:path');

Object.defineProperty(process, 'platform', { value: 'darwin' });

const { readdirSync } = fs;
const { native } = fs.realpathSync;
const fold = (name) => name.normalize().toLowerCase();

function onDisk(path) {
  if (path === '/') return path;
  const names = readdirSync(dirname(path));
  const name = basename(path);
  return join(
    onDisk(dirname(path)),
    names.includes(name) ? name : names.find((it) => fold(it) === fold(name)),
  );
}

fs.realpathSync.native = (path) => onDisk(native(path));

fs.readdirSync = (path, options) => {
  if (path !== process.env.PRIVATE_FOLDER) return readdirSync(path, options);
  throw Object.assign(new Error(`EPERM: operation not permitted, scandir '${path}'`), { code: 'EPERM' });
};
