import { defineTool, READS, textBlock } from '@plumbline-mcp/kit';
import { beep } from '../domain/media.ts';
import { NO_ARGUMENTS } from './shared.ts';

export const getTinyAudio = defineTool(
  'get-tiny-audio',
  {
    title: 'Get a sound',
    description: 'Returns a short WAV beep after a text.',
    inputSchema: NO_ARGUMENTS,
    annotations: READS,
  },
  () => ({ content: [textBlock('A tenth of a second at 440 Hz:'), { type: 'audio', ...beep() }] }),
);
