import { UserError } from '@plumbline-mcp/kit';
import { asRefName, asText } from '../../domain/access/arguments.ts';
import { requireExactRef } from '../../domain/access/letter-case.ts';
import type { Repository } from '../../domain/access/repository.ts';
import { change } from '../../domain/changing/step.ts';
import { findObject, resolveCommit, short } from '../../domain/reading/head.ts';

export function createTag(
  repo: Repository,
  given: string,
  revision: string,
  message?: string,
): Promise<string> {
  return change(repo, `create tag ${given}`, async (git) => {
    const name = asRefName(given, 'tag name');
    await requireExactRef(repo, name, 'tags');
    const commit = await resolveCommit(repo, revision);
    git.claim({ refs: [`refs/tags/${name}`] });
    // By default git would drop the lines that start with #.
    const annotation = message ? ['--annotate', '--cleanup=whitespace', '--file=-'] : [];
    await git.run(['tag', ...annotation, '--', name, commit], {
      writes: 'refs',
      input: message && asText('message', message),
    });
    return `Created ${message ? 'annotated ' : ''}tag '${name}' at ${short(commit)}`;
  });
}

export function deleteTag(repo: Repository, given: string): Promise<string> {
  return change(repo, `delete tag ${given}`, async (git) => {
    const name = asRefName(given, 'tag name');
    await requireExactRef(repo, name, 'tags');
    const id = await findObject(repo, `refs/tags/${name}`);
    if (!id) throw new UserError(`There is no tag '${name}'. git_list shows the tags.`);
    git.claim({ refs: [`refs/tags/${name}`] });
    await git.run(['tag', '--delete', '--', name], { writes: 'refs' });
    return `Deleted tag '${name}' (was ${short(id)})`;
  });
}
