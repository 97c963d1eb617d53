// `npm run conformance [-- SERVER...]` runs the official suite against the built servers, over HTTP.
// The everything server must pass every scenario. The others must pass those that need no fixture.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { launch } from '@plumbline-mcp/kit/client';
import { runSuite, scoredScenarios } from './suite.ts';

const SERVERS = fileURLToPath(new URL('../../servers', import.meta.url));
const REVISIONS = ['2025-11-25', '2026-07-28'];

/** The scenarios that need no fixture, each with the capabilities that it takes for granted. */
const WITHOUT_FIXTURES = {
  'server-initialize': [],
  'server-session-lifecycle': [],
  'server-sse-multiple-streams': [],
  'server-stateless': [],
  'logging-set-level': [],
  ping: [],
  'dns-rebinding-protection': [],
  'http-header-validation': [],
  'input-required-result-unsupported-methods': [],
  'tools-list': [],
  'prompts-list': ['prompts'],
  'resources-list': ['resources'],
  'sep-2164-resource-not-found': ['resources'],
  caching: ['prompts', 'resources'],
};

const print = (line) => process.stdout.write(`${line}\n`);

function fail(message) {
  process.stderr.write(`${message}\n`);
  process.exit(2);
}

if (Number.parseInt(process.versions.node, 10) < 22) {
  fail(`The conformance suite needs Node 22 or later, and this is ${process.version}.`);
}
const built = readdirSync(SERVERS).filter((name) => existsSync(join(SERVERS, name, 'dist/main.cjs')));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : built;
const unknown = [...chosen, 'everything'].find((name) => !built.includes(name));
if (unknown)
  fail(`There is no built server "${unknown}"; run npm run build, or choose from ${built.join(', ')}.`);

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'plumbline-conformance-')));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

function start(name) {
  const home = mkdtempSync(join(scratch, `${name}-`));
  spawnSync('git', ['init', '--quiet'], { cwd: home });
  const { plumbline } = JSON.parse(readFileSync(join(SERVERS, name, 'package.json'), 'utf8'));
  const args = (plumbline?.demo?.args ?? []).map((arg) => arg.replace('{directory}', home));
  const bundle = join(SERVERS, name, 'dist/main.cjs');
  // The suite declares roots but never answers for them, and takes the question for a result without cache hints.
  if (spawnSync(process.execPath, [bundle, '--help']).stdout.includes('--roots'))
    args.push('--roots', 'ignore');
  const commandLine = {
    command: process.execPath,
    // The suite sends no token.
    args: [bundle, ...args, '--allow-unauthenticated'],
    env: { PATH: process.env.PATH, HOME: home, USERPROFILE: home },
  };
  return launch(commandLine, { transport: 'http' });
}

/** Warnings count too. A check that says it could not be made without a fixture counts only where there are fixtures. */
function problemsIn(checks, hasFixtures) {
  if (!checks) return ['The suite did not run it.'];
  return checks
    .filter(
      ({ status, details }) =>
        ['FAILURE', 'WARNING'].includes(status) && (hasFixtures || !details?.untestable),
    )
    .map(({ id, errorMessage, description }) => `${id}: ${errorMessage ?? description}`);
}

function judge(name, revision, results, capabilities) {
  const hasFixtures = name === 'everything';
  const applies = (scenario) =>
    hasFixtures || WITHOUT_FIXTURES[scenario]?.every((needed) => capabilities[needed]);
  const scored = scoredScenarios(revision);
  const unscored = [...results.keys()].filter((scenario) => !scored.includes(scenario));
  const isSkipped = (scenario) => results.get(scenario).every(({ status }) => status === 'SKIPPED');
  const skipped = unscored.filter(applies).filter(isSkipped);

  const counts = Object.entries({ scored, unscored }).map(([kind, all]) => {
    const scenarios = all.filter((scenario) => applies(scenario) && !skipped.includes(scenario));
    const failed = scenarios.filter((scenario) => {
      const problems = problemsIn(results.get(scenario), hasFixtures);
      for (const problem of problems) print(`  ✗ ${name} ${revision} ${scenario}: ${problem}`);
      return problems.length > 0;
    });
    if (failed.length > 0) process.exitCode = 1;
    return `${scenarios.length - failed.length} of ${scenarios.length} ${kind}`;
  });
  print(
    `${name} ${revision}: ${counts.join(', ')}${skipped.length > 0 ? `; the suite skips ${skipped.join(', ')}` : ''}`,
  );
}

for (const name of chosen) {
  const server = await start(name);
  try {
    for (const revision of REVISIONS) {
      judge(
        name,
        revision,
        await runSuite(server.url, revision, scratch),
        server.client.getServerCapabilities(),
      );
    }
  } finally {
    await server.close();
  }
}
