import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { errorCode, excerpt, toAbsolute, UsageError, UserError } from '@plumbline-mcp/kit';
import { defineCommand } from '../command.ts';
import { npm } from '../npm.ts';
import { withOnly } from '../scaffold/features.ts';
import type { Files } from '../scaffold/files.ts';
import { withSources } from '../scaffold/sources.ts';
import { standaloneFiles } from '../scaffold/standalone.ts';
import { checkoutAround, workspaceFiles } from '../scaffold/workspace.ts';
import { findServer, isPath, unknownServer } from '../servers.ts';

const TEMPLATES = ['notes', 'api'];

/** A workspace of one of these names would hide the command. */
const COMMAND_NAMES = ['switch', 'upgrade', 'config', 'doctor', 'list', 'call', 'new', 'demo', 'help'];

export const create = defineCommand('new', {
  usage: `<name or path>

Inside a clone of Plumbline this adds the workspace servers/<name>. Anywhere else it makes a standalone project.`,
  description: 'Start a server of your own, from a small example or from one of ours.',
  options: {
    from: { value: 'SERVER', description: 'Copy this server of ours, with its tests.' },
    template: {
      value: 'notes|api',
      description: 'Start from a notebook (the default), or a wrapper of a REST API.',
    },
    features: { value: 'A,B|none', description: 'Copy its core and only these features (default: all).' },
  },
  examples: ['notes', 'tickets --template api', '~/code/team-files --from filesystem --features grep,undo'],

  async run({ values, words: [path, ...extra] }, machine) {
    if (!path || extra.length > 0) throw new UsageError('new takes one name, as in: new notes.');
    const place = toAbsolute(path, machine.cwd);
    const name = basename(place);
    if (!/^[a-z][a-z\d-]{0,63}$/.test(name)) {
      throw new UsageError(
        `"${excerpt(name)}" cannot name a server. Use up to 64 small letters, digits and hyphens, as in team-notes.`,
      );
    }
    const { template = 'notes' } = values;
    if (!TEMPLATES.includes(template) || (values.template && values.from))
      throw new UsageError(`Give --template ${TEMPLATES.join(' or ')}, or else --from.`);
    if (values.from && isPath(values.from)) throw unknownServer(values.from);
    const source =
      values.from === undefined
        ? `shared/cli/templates/${template}`
        : `servers/${findServer(values.from).name}`;
    if (values.features !== undefined && values.from === undefined)
      throw new UsageError('--features needs --from, which names the server to copy.');
    const choose = (files: Files) =>
      values.features === undefined ? files : withOnly(files, values.features);
    const checkout = checkoutAround(dirname(place));
    if (!checkout) {
      writeProject(place, (root) => standaloneFiles(root, join(root, source), name, choose, machine));
      machine.print(`Made ${place}. Next, in that folder:\n  npm install\n  npm test`);
    } else {
      if (COMMAND_NAMES.includes(name)) throw new UsageError(`${name} is a command. Choose another name.`);
      const directory = join(checkout, 'servers', name);
      writeProject(directory, (root) => choose(workspaceFiles(join(root, source), name, checkout)));
      if (values.features !== undefined)
        machine.remark(
          'Note: test/tour.ts, which the contract plays, still calls the tools that were left out.',
        );
      machine.print(`Made ${directory}. Adding it to the lock file…`);
      npm(['install', '--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund'], checkout, machine);
      machine.print(
        `Next:\n  npm run snapshots\n  npm start -s -- list ${name}\n  npm test\n  npm run test:contract`,
      );
    }
    if (checkout && (values.from === 'memory' || values.from === 'filesystem')) {
      machine.remark(
        `Note: inside Plumbline, the copy keeps its data where ${values.from} does. src/main.ts chooses the place.`,
      );
    }
    return 0;
  },
});

/** Makes the whole project or nothing, and only in a directory that it creates itself. */
function writeProject(directory: string, gather: (root: string) => Files): void {
  try {
    mkdirSync(dirname(directory), { recursive: true });
    mkdirSync(directory);
  } catch (error) {
    const problem = errorCode(error) === 'EEXIST' ? 'already exists' : `cannot be made (${errorCode(error)})`;
    throw new UserError(`${directory} ${problem}. Choose another name or place.`);
  }
  try {
    for (const [path, content] of Object.entries(withSources(gather))) {
      mkdirSync(dirname(join(directory, path)), { recursive: true });
      writeFileSync(join(directory, path), content);
    }
  } catch (error) {
    rmSync(directory, { recursive: true, force: true });
    throw error;
  }
}
