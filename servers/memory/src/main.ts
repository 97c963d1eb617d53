import { existsSync } from 'node:fs';
import {
  type Launch,
  type Log,
  type Options,
  runServer,
  toAbsolute,
  UsageError,
  UserError,
  unexpandedVariable,
} from '@plumbline-mcp/kit';
import type { Transfer } from './commands.ts';
import { describeSqlite } from './domain/sqlite/driver.ts';
import { type Graphs, graphChooser, projectSubject } from './graphs.ts';
import { openSqlite } from './open-sqlite.ts';
import { memoryServer } from './server.ts';

const options = {
  database: {
    value: 'FILE|URL',
    description:
      "An SQLite file, or a postgres:// URL (default: MEMORY_DATABASE_URL, else beside MEMORY_FILE_PATH's file, else in the user's data directory).",
  },
  embeddings: {
    value: 'local|URL',
    description:
      'Also recall by meaning: with a small model on this machine, or by sending every fact and question to an OpenAI-compatible endpoint.',
  },
  'embeddings-model': {
    value: 'NAME',
    description: "The endpoint's model, or with local a model on Hugging Face or a folder.",
  },
  'graph-per-project': { description: "Keep a graph for each project, chosen by the client's first root." },
  project: { value: 'DIR', description: "With import and export: use this project's graph." },
  'shared-graph': { description: 'Under OAuth, give all subjects one graph instead of one each.' },
  subject: { value: 'NAME', description: "With import and export: use this OAuth subject's graph." },
  'with-history': { description: 'With export: write the whole graph, with its dates and history.' },
} as const satisfies Options;

type MemoryLaunch = Launch<typeof options>;

runServer({
  server: memoryServer,
  options,
  needsToken: true,
  examples: [
    '--database ~/notes/memory.db',
    '--http --database postgres://memory@localhost/memory',
    '--embeddings local',
    'import old-memory.jsonl',
    'export backup.jsonl',
    'export whole.jsonl --with-history',
  ],
  commands: {
    import: {
      positionals: 'FILE',
      description: 'Add the contents of a memory file, or of an export with history, to the graph.',
      async run(launch) {
        if (launch.settings.readOnly)
          throw new UsageError('import writes to the graph; leave out --read-only.');
        const { runImport } = await import('./commands.ts');
        return runImport(await transferOf(launch, 'import'));
      },
    },
    export: {
      positionals: 'FILE',
      description: 'Write the graph as official JSONL, whole with --with-history, or as a page if FILE.html.',
      async run(launch) {
        const { runExport } = await import('./commands.ts');
        return runExport(await transferOf(launch, 'export'), launch.values['with-history']);
      },
    },
    setup: {
      positionals: '',
      description: 'Install and try what --embeddings names, so that the first start need not.',
      async run(launch) {
        const say = (text: string): void => void process.stderr.write(`Embeddings: ${text}.\n`);
        const embedder = await embedderOf(launch, say);
        if (!embedder) throw new UsageError('setup needs --embeddings local, or --embeddings URL.');
        try {
          await embedder.started;
          if (embedder.status)
            throw new UserError('Embeddings are not set up. Fix the error above and retry.');
          await embedder.embed(['ready']);
          say('ready');
        } finally {
          await embedder.close();
        }
      },
    },
    'sqlite-version': {
      positionals: '',
      description: 'Print the version of SQLite in use, and any fault of it that is worked around.',
      run: () => void process.stdout.write(`${describeSqlite()}\n`),
    },
  },
  async open(launch) {
    const { values, log } = launch;
    if (values.subject !== undefined || values.project !== undefined || values['with-history']) {
      throw new UsageError(
        '--subject, --project and --with-history go with import and export, not with serving.',
      );
    }
    const graphs = await open(launch);
    log('info', 'opened', { database: graphs.placeOf(undefined) });
    const embedder = await embedderOf(launch, (status) => log('info', `embeddings: ${status}`));
    return graphChooser(graphs, {
      isShared: values['shared-graph'],
      isPerProject: values['graph-per-project'],
      embedder,
    });
  },
});

async function embedderOf({ values, env, directory }: MemoryLaunch, report: (status: string) => void) {
  const { embeddings: source, 'embeddings-model': model } = values;
  if (source === undefined && model !== undefined)
    throw new UsageError('--embeddings-model needs --embeddings.');
  if (source === undefined) return undefined;
  const { openEmbedder } = await import('./optional/embeddings/open.ts');
  return openEmbedder({ source, model, dataDirectory: directory('data'), env }, report);
}

async function open(launch: MemoryLaunch): Promise<Graphs> {
  const url = databaseUrl(launch);
  if (!url) return openFiles(launch);
  if (launch.env.MEMORY_FILE_PATH?.trim()) {
    throw new UsageError(
      'MEMORY_FILE_PATH works only with SQLite. Unset it, and load the file with: import FILE.',
    );
  }
  const { openPostgres } = await import('./optional/postgres/open.ts');
  return openPostgres(url, launch.env);
}

/** No message here quotes the value, which may hold a password. */
function databaseUrl({ values, env }: MemoryLaunch): string | undefined {
  const given = (values.database || env.MEMORY_DATABASE_URL)?.trim();
  if (!given || /^postgres(ql)?:\/\//i.test(given)) return given;
  if (!values.database) throw new UsageError('MEMORY_DATABASE_URL must start with postgres://.');
  if (/^(?!file:)[a-z][a-z\d+:]+:\/\/|^postgres(ql)?:|\bpassword=/i.test(given)) {
    throw new UsageError(
      '--database takes the path of an SQLite file, or a URL that starts with postgres://.',
    );
  }
  return undefined;
}

function openFiles({ values, env, directory, settings, log }: MemoryLaunch): Graphs {
  const dataDirectory = directory('data');
  const spelling = env.MEMORY_FILE_PATH?.trim();
  // A client chooses the working directory as it likes, so a relative name must not depend on it.
  const file = spelling ? placeOf('MEMORY_FILE_PATH', spelling, dataDirectory, log) : undefined;
  if (file !== undefined && file !== spelling)
    log('info', 'resolved MEMORY_FILE_PATH', { file, base: dataDirectory });
  const database = values.database ? placeOf('--database', values.database, process.cwd(), log) : undefined;
  return openSqlite({ dataDirectory, database, file, readOnly: settings.readOnly }, log);
}

/** A variable taken for a folder's name would start an empty graph. One that is there already stays in use. */
function placeOf(setting: string, spelling: string, base: string, log: Log): string {
  const path = toAbsolute(spelling, base);
  const fault = unexpandedVariable(spelling);
  if (fault && !existsSync(path) && !existsSync(`${path}.db`)) throw new UsageError(`${setting}: ${fault}`);
  if (fault) log('warning', `${setting}: ${fault}`);
  return path;
}

async function transferOf(launch: MemoryLaunch, command: string): Promise<Transfer> {
  const [path, ...others] = launch.positionals;
  const { subject, project, 'shared-graph': isShared } = launch.values;
  if (!path || others.length > 0) throw new UsageError(`${command} takes one file: ${command} FILE.`);
  if (subject === '') throw new UsageError('--subject needs a name. Leave it out for the shared graph.');
  if (subject && isShared) throw new UsageError('Give --subject or --shared-graph, not both.');
  return {
    path: toAbsolute(path, process.cwd()),
    subject: project ? projectSubject(subject, project) : subject,
    graphs: await open(launch),
  };
}
