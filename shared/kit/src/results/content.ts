import type { ContentBlock, PromptMessage, TextContent } from '@modelcontextprotocol/server';
import { type Budget, without } from './budget.ts';
import { boundText } from './overflow.ts';

/** What the blocks before it must leave to each block: enough to say that it was cut. */
const MIN_BLOCK_ROOM = 100;

export const textBlock = (text: string): TextContent => ({ type: 'text', text });

export function userMessage(content: string | ContentBlock): PromptMessage {
  return { role: 'user', content: typeof content === 'string' ? textBlock(content) : content };
}

/** Makes blocks ready to send: their text within the budget, and of kinds that `revision` knows. */
export function deliverable(blocks: ContentBlock[], budget: Budget, revision: string): ContentBlock[] {
  const known = blocks.map((block) => knownTo(revision, block));
  const leastRoomOf = (block: ContentBlock): number => Math.min(textOf(block).length, MIN_BLOCK_ROOM);
  let keptForLater = known.reduce((total, block) => total + leastRoomOf(block), 0);
  let left = budget;
  return known.map((block) => {
    keptForLater -= leastRoomOf(block);
    const text = boundText(without(left, keptForLater), textOf(block));
    left = without(left, text);
    if (block.type === 'text') return { ...block, text };
    const isTextResource = block.type === 'resource' && 'text' in block.resource;
    return isTextResource ? { ...block, resource: { ...block.resource, text } } : block;
  });
}

function textOf(block: ContentBlock): string {
  if (block.type === 'text') return block.text;
  return block.type === 'resource' && 'text' in block.resource ? block.resource.text : '';
}

/** An older client rejects a whole result for one block of a kind that came after its revision. */
function knownTo(revision: string, block: ContentBlock): ContentBlock {
  if (block.type === 'resource_link' && revision < '2025-06-18') {
    return textBlock(`${block.name}: ${block.uri}`);
  }
  if (block.type === 'audio' && revision < '2025-03-26') {
    return {
      type: 'resource',
      resource: { uri: 'audio:inline', mimeType: block.mimeType, blob: block.data },
    };
  }
  return block;
}
