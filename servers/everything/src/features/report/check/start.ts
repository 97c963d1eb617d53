import { type Launch, type ServerDefinition, UsageError } from '@plumbline-mcp/kit';
import { listen } from '@plumbline-mcp/kit/extend';
import type { Dependencies } from '../../../dependencies.ts';
import { open, type Started } from '../../../open.ts';
import type { OPTIONS, ReportDependencies } from '../open.ts';
import { runCheck } from './command.ts';

/** Small enough that the tools take several pages. */
const CHECK_PAGE_SIZE = 30;

export async function check(given: Launch<typeof OPTIONS>): Promise<void> {
  const launch = given as typeof given & Started & { values: { fault: string[] } };
  const { values, env, positionals: words, log } = launch;
  if (values.fault.length > 0) throw new UsageError('check brings its own faults; leave out --fault.');
  const settings = { ...launch.settings, pageSize: values['page-size'] ?? CHECK_PAGE_SIZE };
  // A command is told the address, so any free port will do.
  if (settings.http && words.length > 0 && values.port === undefined && !env.PORT)
    settings.http = { ...settings.http, port: 0 };

  const opened = await open({ ...launch, settings });
  try {
    const wire = opened.wire as ReportDependencies;
    const { url, service } = await listen(
      launch.server as ServerDefinition<Dependencies>,
      opened,
      settings,
      log,
    );
    const isProgram = words.length > 0 && !words.some((word) => word.includes('{prompt}'));
    const timeoutSeconds = values.timeout ?? (isProgram ? 30 : 300);
    await runCheck({
      wire,
      walks: await wire.walks(),
      service,
      url,
      words,
      timeoutSeconds,
    });
  } finally {
    await opened.close?.();
  }
}
