// The last step before a result is sent: its text within the budget, in forms that the client can use.

import type { CallToolResult, ContentBlock, PromptMessage, TextContent } from '@modelcontextprotocol/server';
import { UserError } from '../common/errors.ts';
import { prettyJson } from '../common/json.ts';
import { type Budget, MAX_MESSAGE_BYTES, remainingBudget, type Sizable, textOf } from './budget.ts';
import type { Host } from './hosts.ts';
import { isPage } from './pager.ts';
import { truncateJson, truncateText } from './truncate.ts';

/** Earlier blocks leave each later one this much: enough to say that it was cut. */
const MIN_BLOCK_ROOM = 100;

/** A block of text, for the `content` of a result. */
export const textBlock = (text: string): TextContent => ({ type: 'text', text });

/** One message of a prompt. */
export function userMessage(content: string | ContentBlock): PromptMessage {
  return { role: 'user', content: typeof content === 'string' ? textBlock(content) : content };
}

type ToolOutput = Exclude<Sizable, string>;

export function fitToolResult(result: ToolOutput, budget: Budget, revision: string, host?: Host) {
  let { structuredContent: value, content } = result;
  const hasMedia = content?.some((block) => block.type !== 'text');
  // Media is not text for the model to read, and a copy of it in the structured form must stay whole.
  if (value && !hasMedia && !isPage(result)) {
    const size = content ? (budget.sizeOfStructured?.(value) ?? 0) : budget.sizeOf(prettyJson(value));
    if (size > budget.limit) value = truncateJson(budget, value);
  }
  content = content
    ? fitContentBlocks(content, isPage(result) ? undefined : budget, revision)
    : [textBlock(prettyJson(value))];
  const wouldHideImage = host?.hidesImages && content.some(({ type }) => type === 'image');
  if (host?.textOnly || wouldHideImage) value = undefined;

  const fitted = { ...result, content, structuredContent: value } as CallToolResult;
  const maxBytes = host?.maxBytes ?? MAX_MESSAGE_BYTES;
  // Measuring is slow, and text that was cut to an ordinary limit is far below the maximum.
  const textLength = content.reduce((sum, block) => sum + textOf(block).length, 0);
  const mayBeHuge = host?.maxBytes || (isPage(result) && (hasMedia || textLength > maxBytes / 16));
  const bytes = mayBeHuge ? Buffer.byteLength(JSON.stringify(fitted)) : 0;
  if (bytes <= maxBytes) return fitted;
  throw new UserError(`The result has ${bytes} bytes, and this client takes ${maxBytes}. Ask for less.`);
}

/** Blocks of the kinds that `revision` knows, with their text truncated to the budget if there is one. */
export function fitContentBlocks(
  blocks: ContentBlock[],
  budget: Budget | undefined,
  revision: string,
): ContentBlock[] {
  const known = blocks.map((block) => forRevision(revision, block));
  if (!budget) return known;
  const minRoomOf = (block: ContentBlock): number => Math.min(textOf(block).length, MIN_BLOCK_ROOM);
  let reserved = known.reduce((total, block) => total + minRoomOf(block), 0);
  let left = budget;
  return known.map((block) => {
    reserved -= minRoomOf(block);
    const text = truncateText(remainingBudget(left, reserved), textOf(block));
    left = remainingBudget(left, text);
    if (block.type === 'text') return { ...block, text };
    if (block.type === 'resource' && text) return { ...block, resource: { ...block.resource, text } };
    return block;
  });
}

/** An older client rejects a whole result for one block of a kind that came after its revision. */
function forRevision(revision: string, block: ContentBlock): ContentBlock {
  if (block.type === 'resource_link' && revision < '2025-06-18')
    return textBlock(`${block.name}: ${block.uri}`);
  if (block.type !== 'audio' || revision >= '2025-03-26') return block;
  return { type: 'resource', resource: { uri: 'audio:inline', mimeType: block.mimeType, blob: block.data } };
}
