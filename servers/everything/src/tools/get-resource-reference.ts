import { defineTool, READS, textBlock } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { dynamicResource, parseResourceId, RESOURCE_TYPES } from '../domain/dynamic-resources.ts';

export const getResourceReference = defineTool(
  'get-resource-reference',
  {
    title: 'Get an embedded resource',
    description: 'Returns a resource inside the result, and the URI at which it can also be read.',
    inputSchema: z.object({
      resourceType: z.enum(RESOURCE_TYPES).default('Text').describe('Text, or base64 bytes.'),
      resourceId: z.number().default(1).describe('A whole number from 1 up.'),
    }),
    annotations: READS,
  },
  ({ resourceType, resourceId }, { peer }: Dependencies) => {
    const resource = dynamicResource(
      resourceType,
      parseResourceId(String(resourceId)),
      peer.chance.timeOfDay(),
    );
    return {
      content: [
        textBlock(`Returning resource reference for Resource ${resourceId}:`),
        { type: 'resource', resource },
        textBlock(`You can access this resource using the URI: ${resource.uri}`),
      ],
    };
  },
);
