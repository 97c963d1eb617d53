#!/usr/bin/env node

// Builds the package in the working directory into dist/, and with --mcpb packs that for Claude Desktop:
//   main.cjs           the bin, a small loader
//   bundle.cjs         src/main.ts with all that it imports, except the package's run-time dependencies
//   *.worker.cjs       the same loader for each src/**/*.worker.ts, whose code is in *.bundle.cjs
//   *.lazy.cjs         one for each src/**/*.lazy.ts: a large library, read from disk only when import() asks
//   *.page.js          one for each src/**/*.page.ts: the script of a web page, such as an MCP App
//   *.map              source maps, read only to print a stack
//   *.v8cache          the bundles and smaller lazy files as this Node compiles them, which makes a start about a third shorter
//   THIRD-PARTY-NOTICES.txt   the licences of all that the files above contain
import { spawnSync } from 'node:child_process';
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { precompile, recordStart } from './code-cache.js';
import { compile } from './compile.js';
import { packMcpb } from './mcpb.js';
import { licenceNotices } from './notices.js';

rmSync('dist', { recursive: true, force: true });
// A .mcpb has no node_modules.
const packs = process.argv.includes('--mcpb');
const outputs = await compile({ outdir: 'dist', minify: true, inlinesAll: packs }).catch((error) => {
  if (/top-level await/i.test(error.message))
    process.stderr.write(
      'The bundle is CommonJS. Move the await into open() of runServer, which may be async. For a package that has one, choose another.\n',
    );
  process.exit(1);
});
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', licenceNotices(outputs));
chmodSync('dist/main.cjs', 0o755);

const home = mkdtempSync(join(tmpdir(), 'plumbline-build-'));
const isServer = outputs.some(({ inputs }) =>
  Object.entries(inputs).some(
    ([file, { bytesInOutput }]) => file.endsWith('/run-server.ts') && bytesInOutput,
  ),
);
const env = { ...process.env, HOME: home, USERPROFILE: home };
const check = () =>
  spawnSync(process.execPath, ['dist/main.cjs', '--check-tools'], { env, stdio: ['ignore', 2, 2] });
if (isServer && check().status !== 0) process.exitCode = 1;

precompile();
recordStart(home);
rmSync(home, { recursive: true, force: true });
if (packs && !process.exitCode) process.stdout.write(`${packMcpb('.', '.')}\n`);
