import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { getMcpConfigForManifest } from '@anthropic-ai/mcpb';
import { connect, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { publint } from 'publint';
import { describe, expect, test } from 'vitest';
import { findServer, readJson } from '../../shared/cli/src/servers.ts';
import { packMcpb, runMcpb } from '../../shared/kit/bundle/mcpb.js';
import { ROOT, SERVERS } from '../contract/servers.ts';
import { pack } from './pack.ts';

/** These have a native addon or a PDF reader. */
const LARGE = ['memory', 'fetch'];
/** Filesystem carries decoders, and time its zone, city and holiday data. Any other has 1 MB. */
const MAX_MEGABYTES = { filesystem: 12, time: 2 };

const noticesOf = (name) => readFileSync(join(ROOT, 'servers', name, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8');

async function packAndLint(directory) {
  const packed = pack(directory, temporaryDirectory());
  const tarball = new Uint8Array(readFileSync(packed.tarball)).buffer;
  const { messages } = await publint({ pack: { tarball }, level: 'warning' });
  expect(messages).toEqual([]);
  return packed;
}

describe.each(SERVERS)('$name', ({ name, directory, manifest }) => {
  test('server.json agrees with package.json', () => {
    const { version } = manifest;
    expect(readJson(directory, 'server.json')).toMatchObject({
      name: manifest.mcpName,
      description: expect.stringMatching(/^.{1,100}$/),
      version,
      packages: [{ registryType: 'npm', identifier: manifest.name, version, transport: { type: 'stdio' } }],
    });
    expect(manifest.mcpName).toMatch(/^[a-z\d.-]+\/[\w.-]+$/i);
  });

  test('its tarball passes publint, has its licences, and is small', async () => {
    const { files, size } = await packAndLint(directory);
    expect(files).toEqual(expect.arrayContaining(['LICENSE', 'README.md', 'dist/THIRD-PARTY-NOTICES.txt']));
    for (const inlined of ['zod 4', '@modelcontextprotocol/server 2'])
      expect(noticesOf(name)).toContain(inlined);
    expect(noticesOf(name)).not.toContain('no stated licence');
    if (LARGE.includes(name)) return;
    expect(size).toBeLessThan((MAX_MEGABYTES[name] ?? 1) * 1_000_000);
    expect({ ...manifest.dependencies, ...manifest.optionalDependencies }).toEqual({});
  });

  test('its .mcpb is valid, and starts as its manifest says', async (context) => {
    const scratch = temporaryDirectory({ 'my files/': '' });
    const extensionPath = join(scratch, 'un packed');
    runMcpb('unpack', packMcpb(findServer(name).directory, scratch), extensionPath);
    expect(runMcpb('validate', join(extensionPath, 'manifest.json'))).toContain('passes');

    const unpacked = readJson(extensionPath, 'manifest.json');
    const oldestNode = unpacked.compatibility.runtimes.node.replace('>=', '');
    context.skip(
      process.versions.node.localeCompare(oldestNode, 'en', { numeric: true }) < 0,
      'needs a later Node',
    );
    const folder = join(scratch, 'my files');
    const required = Object.entries(unpacked.user_config).filter(([, field]) => field.required);
    const userConfig = Object.fromEntries(
      required.map(([key, field]) => [key, field.multiple ? [folder] : folder]),
    );
    const config = await getMcpConfigForManifest({
      manifest: unpacked,
      extensionPath,
      userConfig,
      systemDirs: {},
      pathSeparator: sep,
    });
    expect(JSON.stringify(config)).not.toContain('${');
    const [bundle, ...args] = config.args;
    const { client } = await connect(bundle, { args, env: { ...config.env, HF_HUB_OFFLINE: '1' } });
    expect(client.getServerVersion().version).toBe(manifest.version);
  });
});

test('the notices cover data, lazy files and workers', () => {
  for (const credit of ['GeoNames', 'cldr-core', 'UNICODE LICENSE', 'city-timezones']) {
    expect(noticesOf('time')).toContain(credit);
  }
  expect(noticesOf('filesystem')).toContain('iconv-lite');
});

test.each(['filesystem', 'fetch'])("%s's notices cover the code inside WebAssembly files", (name) => {
  const notices = noticesOf(name);
  for (const credit of ['based in part on the work of the Independent JPEG Group', 'The FreeType Project'])
    expect(notices).toContain(credit);
  // A Rust crate leaves the path of its source in its error messages.
  const crates = [...notices.matchAll(/^={80}\n(\S+) /gm)].flatMap(([, inlined]) =>
    [join(ROOT, 'node_modules', inlined)].filter(existsSync).flatMap((folder) =>
      readdirSync(folder, { recursive: true })
        .filter((file) => file.endsWith('.wasm'))
        .flatMap((file) => [
          ...readFileSync(join(folder, file), 'latin1').matchAll(/registry\/src\/[^/]+\/([\w-]+)-\d+\./g),
        ]),
    ),
  );
  expect(crates.length).toBeGreaterThan(0);
  expect([...new Set(crates.map(([, crate]) => crate))].filter((crate) => !notices.includes(crate))).toEqual(
    [],
  );
});

test("the kit's tarball passes publint, and has JavaScript and types", async () => {
  const { files } = await packAndLint(join(ROOT, 'shared/kit'));
  expect(files).toEqual(expect.arrayContaining(['README.md', 'LICENSE', 'dist/index.js', 'dist/index.d.ts']));
});
