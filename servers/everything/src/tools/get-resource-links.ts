import type { ResourceLink } from '@modelcontextprotocol/server';
import { defineTool, READS, textBlock } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { dynamicResource } from '../domain/dynamic-resources.ts';

export const getResourceLinks = defineTool(
  'get-resource-links',
  {
    title: 'Get resource links',
    description:
      'Returns links to resources that can then be read: blobs at odd numbers, texts at even ones.',
    inputSchema: z.object({ count: z.number().min(1).max(10).default(3).describe('How many links.') }),
    annotations: READS,
  },
  ({ count }) => {
    const links = Array.from({ length: count }, (_, index) => linkTo(index + 1));
    const heading = `Here are ${links.length} resource links to resources available in this server:`;
    return { content: [textBlock(heading), ...links] };
  },
);

function linkTo(id: number): ResourceLink {
  const type = id % 2 === 0 ? 'Text' : 'Blob';
  const { uri, mimeType } = dynamicResource(type, id, '');
  return {
    type: 'resource_link',
    uri,
    mimeType,
    name: `${type} Resource ${id}`,
    description: 'Made when it is read.',
  };
}
