import { createRequire } from 'node:module';
import { join } from 'node:path';
import { specTypeSchemas } from '@modelcontextprotocol/server';
import { build } from 'esbuild';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { deferSdkSchemas } from '../bundle/compile.js';
import { temporaryDirectory } from '../src/testing/index.ts';

async function bundledSdk() {
  const outfile = join(temporaryDirectory(), 'sdk.cjs');
  const contents =
    "export { specTypeSchemas } from '@modelcontextprotocol/server'; export * as z from 'zod';";
  await build({
    stdin: { contents, resolveDir: import.meta.dirname },
    plugins: [{ name: 'SDK schemas', setup: deferSdkSchemas }],
    platform: 'node',
    bundle: true,
    outfile,
  });
  return createRequire(import.meta.url)(outfile);
}

test("in a bundle, the SDK's schemas are built on first use, and then are what they always were", async () => {
  const bundled = await bundledSdk();
  expect(Object.keys(bundled.specTypeSchemas.ListToolsResult)).toEqual([]);

  const embed = (zod, schema) =>
    zod.toJSONSchema(zod.object({ field: schema.optional() }), { io: 'input', unrepresentable: 'any' });
  const verdict = ({ data, error }) => ({ data, issues: error?.issues });
  const keys = fc.constantFrom('jsonrpc', 'id', 'method', 'params', 'result', 'name', 'type', 'text', 'uri');
  const fields = fc.oneof(fc.constantFrom('2.0', 'ping', 'text', 1, {}), fc.jsonValue({ maxDepth: 1 }));
  // More than it takes for zod to generate its parsers.
  const values = fc.sample(fc.dictionary(keys, fields), { seed: 1, numRuns: 60 });
  for (const [name, plain] of Object.entries(specTypeSchemas)) {
    const deferred = bundled.specTypeSchemas[name];
    expect(embed(bundled.z, deferred), name).toEqual(embed(z, plain));
    expect(JSON.stringify(values.map((value) => verdict(deferred.safeParse(value)))), name).toBe(
      JSON.stringify(values.map((value) => verdict(plain.safeParse(value)))),
    );
  }
});
