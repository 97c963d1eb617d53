import { defineTool, READS, textBlock } from '@plumbline-mcp/kit';
import { ICONS, PNG } from '../domain/media.ts';
import { NO_ARGUMENTS } from './shared.ts';

export const getTinyImage = defineTool(
  'get-tiny-image',
  {
    title: 'Get an image',
    description: 'Returns a small PNG between two texts. The tool also has an icon.',
    inputSchema: NO_ARGUMENTS,
    annotations: READS,
    icons: ICONS,
  },
  () => ({
    content: [
      textBlock("Here's the image you requested:"),
      { type: 'image', ...PNG },
      textBlock('The image above is a plumb bob.'),
    ],
  }),
);
