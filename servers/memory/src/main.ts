import {
  type Launch,
  type Options,
  runServer,
  toAbsolute,
  UsageError,
  unexpandedVariable,
  userDirectory,
} from '@plumbline-mcp/kit';
import { runExport, runImport } from './commands.ts';
import { type Memory, openMemory } from './open-memory.ts';
import { memoryServer } from './server.ts';

const options = {
  database: {
    value: 'FILE',
    description:
      "The SQLite database (default: beside MEMORY_FILE_PATH's file, else in the user's data directory).",
  },
} as const satisfies Options;

type MemoryLaunch = Launch<typeof options>;

runServer({
  server: memoryServer,
  options,
  examples: ['--database ~/notes/memory.db', 'import old-memory.jsonl', 'export backup.jsonl'],
  commands: {
    import: {
      positionals: 'FILE',
      description: 'Add the contents of a memory file to the graph.',
      run(launch) {
        if (launch.settings.readOnly)
          throw new UsageError('import writes to the graph; leave out --read-only.');
        const path = onlyPath(launch, 'import');
        return runImport(open(launch), path);
      },
    },
    export: {
      positionals: 'FILE',
      description: 'Write the graph as JSONL in the official format.',
      run(launch) {
        const path = onlyPath(launch, 'export');
        return runExport(open(launch), path);
      },
    },
  },
  open(launch) {
    const memory = open(launch);
    launch.log('info', 'opened', { database: memory.database });
    return { dependenciesFor: () => memory, close: memory.close };
  },
});

function open({ values, env, settings, log }: MemoryLaunch): Memory {
  const dataDirectory = userDirectory('data', env);
  const spelling = env.MEMORY_FILE_PATH?.trim();
  // A client chooses the working directory as it likes, so a relative name must not depend on it.
  const file = spelling ? toAbsolute(spelling, dataDirectory) : undefined;
  const warning = spelling && unexpandedVariable(spelling);
  if (warning) log('warning', `MEMORY_FILE_PATH: ${warning}`);
  if (file !== undefined && file !== spelling)
    log('info', 'resolved MEMORY_FILE_PATH', { file, base: dataDirectory });
  if (/^(?!file:)[a-z]+:\/\//i.test(values.database ?? '')) {
    throw new UsageError('--database takes the path of an SQLite file, not a URL.');
  }
  const database = values.database ? toAbsolute(values.database, process.cwd()) : undefined;
  return openMemory({ dataDirectory, database, file, readOnly: settings.readOnly }, log);
}

function onlyPath({ positionals }: MemoryLaunch, command: string): string {
  const [path, ...others] = positionals;
  if (!path || others.length > 0) throw new UsageError(`${command} takes one file: ${command} FILE.`);
  return toAbsolute(path, process.cwd());
}
