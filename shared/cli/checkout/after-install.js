// The root's `prepare` script. npm is told not to run SQLite's install script (`allowScripts`), because the
// clone in which it prepares a git URL would then compile an addon that nobody loads. A checkout gets it here.
import { build, prepareSqlite } from './ensure-built.js';

const isNpmsOwnClone = /[\\/]_cacache[\\/]/.test(process.cwd());
if (!isNpmsOwnClone && ['install', 'ci'].includes(process.env.npm_command ?? '')) prepareSqlite();
build();
