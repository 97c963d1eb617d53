import { createRequire } from 'node:module';
import { connect } from '@plumbline-mcp/kit/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { byText, officialCalls } from '../../helpers/model.ts';
import { isOnPostgres, place, start, storeWith } from '../../helpers.ts';

const OFFICIAL = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-memory/dist/index.js');

test('the official server gives the same results and writes the same file, apart from our corrections', async () => {
  const [ourHome, theirHome] = [storeWith(), place()];
  const [ours, theirs] = [await start(ourHome.options), await connect(OFFICIAL, theirHome.options)];
  const calls = fc.oneof(
    ...officialCalls((item, selector) => fc.uniqueArray(item, { maxLength: 3, selector })),
  );
  for (const [tool, args] of fc.sample(calls, { seed: 5, numRuns: 400 })) {
    const where = `${tool} ${JSON.stringify(args)}`;
    const [our, their] = await Promise.all([ours.call(tool, args), theirs.call(tool, args)]);
    expect(our.isError, where).toBe(their.isError);
    const { notice, ...result } = our.structuredContent ?? {};
    if (their.isError) {
      // Corrected: the message goes on to say what to try.
      expect(our.text, where).toContain(their.text);
    } else if (tool.startsWith('delete')) {
      // Corrected: a miss is reported.
      expect(result.success).toBe(true);
      if (!/Nothing was|not found|has no|There is no/.test(our.text))
        expect(our.text, where).toBe(their.text);
    } else if (tool === 'search_nodes') {
      // Corrected: best first, and matches by words where there were none.
      const isByWords = notice?.includes('by words');
      expect(byText(isByWords ? [] : result.entities), where).toEqual(
        byText(their.structuredContent.entities),
      );
      expect(isByWords ? [] : result.relations, where).toEqual(their.structuredContent.relations);
    } else {
      expect(result, where).toEqual(their.structuredContent);
      // Corrected: open_nodes names what it did not find.
      if (!(tool === 'open_nodes' && notice)) expect(our.text, where).toBe(their.text);
    }
  }
  await ours.close();
  if (!isOnPostgres()) expect(ourHome.text()).toBe(theirHome.text());
});
