import { defineFeature, type Launch, toAbsolute, UsageError } from '@plumbline-mcp/kit';
import { projectSubject } from '../../graphs.ts';
import { type CoreValues, type Setup, setUp } from '../../setup.ts';
import type { exportFile } from './file/transfer.ts';

const options = {
  project: { value: 'DIR', description: "With import and export: use this project's graph." },
  subject: { value: 'NAME', description: "With import and export: use this OAuth subject's graph." },
  'with-history': { description: 'With export: write the whole graph, with its dates and history.' },
} as const;

export const transfer = defineFeature({
  needs: ['corrections'],
  options,
  examples: ['import old-memory.jsonl', 'export backup.jsonl', 'export whole.jsonl --with-history'],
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
        const request = await transferOf(launch, 'export');
        return runExport(request, launch.values['with-history'], request.exportPage);
      },
    },
  },
  open: ({ values }, { onServe }: Setup) => ({
    onServe(graphs, setup) {
      if (values.subject === undefined && values.project === undefined && !values['with-history'])
        return onServe(graphs, setup);
      throw new UsageError(
        '--subject, --project and --with-history go with import and export, not with serving.',
      );
    },
  }),
});

async function transferOf(launch: Launch<typeof options>, command: string) {
  const [path, ...others] = launch.positionals;
  const { subject, project, 'shared-graph': isShared } = launch.values as typeof launch.values & CoreValues;
  if (!path || others.length > 0) throw new UsageError(`${command} takes one file: ${command} FILE.`);
  if (subject === '') throw new UsageError('--subject needs a name. Leave it out for the shared graph.');
  if (subject && isShared) throw new UsageError('Give --subject or --shared-graph, not both.');
  const setup: Setup & { exportPage?: typeof exportFile } = await setUp(launch);
  return {
    exportPage: setup.exportPage,
    path: toAbsolute(path, process.cwd()),
    subject: project ? projectSubject(subject, project) : subject,
    graphs: await setup.openGraphs(setup),
  };
}
