import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join, posix } from 'node:path';

/** Every file under `folder`, by path, as its kind and bytes. */
function filesIn(folder, prefix = '') {
  const files = {};
  for (const name of readdirSync(join(folder, prefix)).filter((name) => name !== '.git')) {
    const path = posix.join(prefix, name);
    const stats = lstatSync(join(folder, path));
    if (stats.isDirectory()) Object.assign(files, filesIn(folder, path));
    else if (stats.isSymbolicLink()) files[path] = `link ${readlinkSync(join(folder, path))}`;
    else
      files[path] =
        `${stats.mode & 0o100 ? 'program' : 'file'} ${readFileSync(join(folder, path), 'latin1')}`;
  }
  return files;
}

/** All that an undo must bring back, as plain git and the disk report it. */
export function stateOf(repo) {
  const gitDir = join(repo.path, '.git');
  const operation = /^(MERGE_HEAD|CHERRY_PICK_HEAD|REVERT_HEAD|rebase-merge|rebase-apply|sequencer)$/;
  return {
    head: repo.read('.git/HEAD'),
    refs: repo.git('for-each-ref', '--format=%(refname) %(objectname) %(upstream)'),
    stashes: existsSync(join(gitDir, 'logs/refs/stash')) ? repo.git('stash', 'list', '--format=%H %gs') : '',
    index: repo.git('ls-files', '--stage', '-v'),
    operation: readdirSync(gitDir).filter((name) => operation.test(name)),
    files: filesIn(repo.path),
  };
}
