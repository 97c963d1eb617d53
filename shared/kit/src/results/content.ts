import type { ContentBlock, PromptMessage, TextContent } from '@modelcontextprotocol/server';
import { type Budget, without } from './budget.ts';
import { boundText } from './overflow.ts';

export const textBlock = (text: string): TextContent => ({ type: 'text', text });

export function userMessage(content: string | ContentBlock): PromptMessage {
  return { role: 'user', content: typeof content === 'string' ? textBlock(content) : content };
}

/** Makes blocks ready to send: their text within the budget, and of kinds that `revision` knows. */
export function deliverable(blocks: ContentBlock[], budget: Budget, revision: string): ContentBlock[] {
  let left = budget;
  const bound = (text: string): string => {
    const kept = boundText(left, text);
    left = without(left, kept);
    return kept;
  };
  return blocks.map((original) => {
    const block = knownTo(revision, original);
    if (block.type === 'text') return { ...block, text: bound(block.text) };
    if (block.type === 'resource' && 'text' in block.resource) {
      return { ...block, resource: { ...block.resource, text: bound(block.resource.text) } };
    }
    return block;
  });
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
