import { readdir } from 'node:fs/promises';
import { basename, dirname, parse } from 'node:path';
import { foldName, listSome, type Sandbox, UserError } from '@plumbline-mcp/kit';
import { missingParent } from './change/disk.ts';
import { lstatIfExists } from './open-file.ts';
import { lexicalPaths } from './volumes.ts';

/** People and models type ' for ’ and - for –, and leave out accents, spaces and capitals. */
const lettersOf = (name: string): string =>
  foldName(name)
    .normalize('NFD')
    .replaceAll(/[^\p{L}\p{N}]|\p{Lm}/gu, '');

/** The existing paths that differ from a missing one only in how one name is spelled, or by a file's ending. */
async function lookAlikes(sandbox: Sandbox, path: string): Promise<string[]> {
  if (await lstatIfExists(path)) return [];
  const missing = (await missingParent(path)) ?? path;
  const parent = sandbox.resolve(dirname(missing));
  const wanted = lettersOf(basename(missing));
  const isAlike = (name: string) =>
    wanted !== '' && [name, parse(name).name].some((it) => lettersOf(it) === wanted);
  return (await readdir(parent)).filter(isAlike).flatMap((name) => {
    const entry = sandbox.child(parent, name);
    return entry ? entry + path.slice(missing.length) : [];
  });
}

/** Adds to a "not found" error what may have been meant by `spellings`. */
export async function withSuggestion<Failure>(error: Failure, sandbox: Sandbox, spellings: string[]) {
  if (!(error instanceof UserError && error.notFound)) return error;
  for (const path of lexicalPaths(sandbox, spellings)) {
    const found = await lookAlikes(sandbox, path).catch(() => []);
    const names = listSome(found.map((one) => JSON.stringify(one)));
    if (names)
      return new UserError(`${error.message} Did you mean ${names}? Copy it exactly.`, { notFound: true });
  }
  return error;
}
