import { expect, test } from 'vitest';
import { read, start } from '../../start.ts';

// The suite passes some scenarios even when their tool is missing.
test('the fixtures of the conformance suite give what it describes', async () => {
  const session = await start();
  const types = async (name) => (await session.call(name)).content.map(({ type }) => type);
  expect((await session.call('test_simple_text')).text).toBe('This is a simple text response for testing.');
  expect(await session.call('test_error_handling')).toMatchObject({
    isError: true,
    text: 'This tool intentionally returns an error for testing',
  });
  expect(await types('test_image_content')).toEqual(['image']);
  expect(await types('test_audio_content')).toEqual(['audio']);
  expect(await types('test_embedded_resource')).toEqual(['resource']);
  expect(await types('test_multiple_content_types')).toEqual(['text', 'image', 'resource']);
  await session.call('test_tool_with_logging');
  expect(session.logs.map(({ data }) => data)).toEqual([
    'Tool execution started',
    'Tool processing data',
    'Tool execution completed',
  ]);
  expect((await read(session, 'test://template/123/data')).text).toBe(
    '{"id":"123","templateTest":true,"data":"Data for ID: 123"}',
  );
  expect(
    await session.call('json_schema_2020_12_tool', { contactMethod: 'phone', email: 'a' }),
  ).toMatchObject({ isError: true });
});
