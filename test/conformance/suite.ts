import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const SUITE = dirname(
  createRequire(import.meta.url).resolve('@modelcontextprotocol/conformance/package.json'),
);

/** The names of the scenarios that count towards conformance with a revision. */
export function scoredScenarios(revision) {
  const requirements = readFileSync(join(SUITE, 'requirements', `${revision}.yaml`), 'utf8');
  const [, section] = /^server:\n((?: {2}- .+\n)+)/m.exec(requirements);
  return section.match(/(?<=- ).+/g);
}

/** Runs all of a revision's scenarios, scored or not, and returns each one's checks by its name. */
export async function runSuite(url, revision, scratch) {
  const output = mkdtempSync(join(scratch, 'results-'));
  const args = [
    join(SUITE, 'dist/index.js'),
    'server',
    '--url',
    url,
    '--requirements',
    revision,
    '-o',
    output,
  ];
  await once(spawn(process.execPath, args, { stdio: 'ignore' }), 'close');
  return new Map(
    readdirSync(output).map((folder) => [
      /^server-(.+)-\d{4}-\d\d-\d\dT/.exec(folder)[1],
      JSON.parse(readFileSync(join(output, folder, 'checks.json'), 'utf8')),
    ]),
  );
}
