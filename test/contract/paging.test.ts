import { connect, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { SCENES } from './paging-scenes.ts';
import { SERVERS } from './servers.ts';

const NOTICE =
  /\n*(\[Partial result: .*?To continue, call \w+ [^{]*(\{.*\})\.\]|<error>Content truncated.*? of (\d+) .*<\/error>)/;

const textOf = ({ content }) => content.map(({ text }) => text).join('\n');

/** The arguments that a text's notice names. In a JSON result, the notice is a string inside it. */
function nextArguments(text) {
  const notices = text.startsWith('{') && JSON.parse(text);
  const [, , json, index] =
    NOTICE.exec(notices ? [notices.notice, notices.notices].flat().join('\n') : text) ?? [];
  return json ? JSON.parse(json) : index && { start_index: Number(index) };
}

/** Every page, as a model that sees only the text would get them, or a program that follows `nextCursor`. */
async function pagesOf(session, [tool, args, pattern = /ROW\d+;/g, most = Infinity], followsCursor) {
  const pages = [];
  for (let next = {}, seen = 0; next && seen < most; ) {
    const page = await session.call(tool, { ...args, ...next });
    expect(page.isError, page.text).toBeFalsy();
    pages.push(page);
    seen += page.text.match(pattern)?.length ?? 0;
    const cursor = followsCursor && page.structuredContent?.nextCursor;
    next = cursor ? { cursor } : nextArguments(page.text);
  }
  const marksIn = (texts, joint) =>
    texts
      .map((text) => text.replace(NOTICE, '').replace(/^Contents of .*\n/, ''))
      .join(joint)
      .match(pattern)
      ?.slice(0, most) ?? [];
  return {
    pages,
    // Fetch cuts anywhere, even inside a mark.
    text: marksIn(
      pages.map(({ text }) => text),
      tool === 'fetch' ? '' : '\n',
    ),
    structured: marksIn(
      pages.map(({ structuredContent = {} }) => JSON.stringify(structuredContent, null, 1)),
      '\n',
    ),
  };
}

describe.each(SERVERS)('$name', ({ name, bundle }) => {
  test('for every paged tool, the text pages add up to the whole, and so do the structured ones', async (context) => {
    context.skip(!SCENES[name], 'has no scene in paging-scenes.ts');
    const { args = [], env, prepare, calls, notListed = [] } = await SCENES[name]();
    const options = { env: { ...env, HOME: temporaryDirectory() } };
    const start = (flags, features) =>
      connect(bundle, { ...options, ...features, args: [...args, ...flags] });
    const unlimited = await start(['--max-result-chars', '0']);
    await prepare?.(unlimited);

    const { tools } = await unlimited.client.listTools();
    const paged = tools.filter(({ inputSchema }) => inputSchema.properties.cursor).map((tool) => tool.name);
    expect([...calls.map(([tool]) => tool), ...notListed]).toEqual(expect.arrayContaining(paged));

    const limits = [
      { session: await start([]), chars: 60_000, followsCursor: true },
      {
        session: await start(['--max-result-chars', '4000']),
        chars: 4000,
        isStrict: true,
        followsCursor: true,
      },
      { session: await start([], { name: 'codex-mcp-client' }), chars: 11_000, isStrict: true },
      { session: await start(['--client', 'opencode']), chars: 48_000, isStrict: true, lines: 2000 },
    ];
    for (const call of calls) {
      const [tool] = call;
      const whole = await pagesOf(unlimited, call);
      expect(whole.text.length, tool).toBeGreaterThan(30);
      for (const { session, chars, isStrict, lines = Infinity, followsCursor } of limits) {
        const { pages, text, structured } = await pagesOf(session, call, followsCursor);
        expect(text, `${tool}, text, ${chars}`).toEqual(whole.text);
        expect(structured, `${tool}, structured, ${chars}`).toEqual(whole.structured);
        if (chars === 4000) expect(pages.length, tool).toBeGreaterThan(1);
        for (const page of pages) {
          expect(textOf(page).length, tool).toBeLessThanOrEqual(chars);
          expect(textOf(page).split('\n').length, tool).toBeLessThan(lines);
          if (isStrict)
            expect(JSON.stringify(page.structuredContent ?? {}).length, tool).toBeLessThanOrEqual(chars);
        }
      }
    }
  });
});
