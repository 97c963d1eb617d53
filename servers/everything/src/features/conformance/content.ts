import { textBlock, UserError } from '@plumbline-mcp/kit';
import { beep, PNG } from '../../domain/media.ts';
import { say } from '../../tools/shared.ts';
import { fixture } from './fixture.ts';

const embedded = (uri: string, mimeType: string, text: string) =>
  ({ type: 'resource', resource: { uri, mimeType, text } }) as const;

export const contentFixtures = [
  fixture('test_simple_text', { description: 'Returns a text.' }, () =>
    say('This is a simple text response for testing.'),
  ),
  fixture('test_image_content', { description: 'Returns an image.' }, () => ({
    content: [{ type: 'image', ...PNG }],
  })),
  fixture('test_audio_content', { description: 'Returns a sound.' }, () => ({
    content: [{ type: 'audio', ...beep() }],
  })),
  fixture('test_embedded_resource', { description: 'Returns an embedded resource.' }, () => ({
    content: [embedded('test://embedded-resource', 'text/plain', 'This is an embedded resource content.')],
  })),
  fixture('test_multiple_content_types', { description: 'Returns a text, an image and a resource.' }, () => ({
    content: [
      textBlock('Multiple content types test:'),
      { type: 'image', ...PNG },
      embedded('test://mixed-content-resource', 'application/json', '{"test":"data","value":123}'),
    ],
  })),
  fixture('test_error_handling', { description: 'Always fails, with a tool error.' }, () => {
    throw new UserError('This tool intentionally returns an error for testing');
  }),
];
