import { join } from 'node:path';
import { npm } from '../../shared/cli/src/npm.ts';

/** Packs what is built, without building again: other tests are running those files. */
export function pack(directory, destination) {
  const args = ['pack', '--ignore-scripts', '--json', '--pack-destination', destination];
  const [packed] = Object.values(
    JSON.parse(npm(args, directory, { env: process.env, system: process.platform })),
  );
  return {
    tarball: join(destination, packed.filename),
    size: packed.size,
    files: packed.files.map(({ path }) => path),
  };
}

/** Plays a server's tour, and returns the calls that failed. */
export async function failuresOf(session, calls) {
  await session.client.listTools();
  const failures = [];
  for (const [name, args] of calls) {
    const { isError, text } = await session.call(name, args);
    if (isError) failures.push(`${name}: ${text}`);
  }
  return failures;
}
