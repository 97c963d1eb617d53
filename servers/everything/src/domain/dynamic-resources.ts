import { excerpt, UserError } from '@plumbline-mcp/kit';

export const RESOURCE_TYPES = ['Text', 'Blob'] as const;
export type ResourceType = (typeof RESOURCE_TYPES)[number];

export const isResourceId = (text: string): boolean => Number.isSafeInteger(Number(text)) && Number(text) > 0;

export function parseResourceId(text: string): number {
  if (isResourceId(text)) return Number(text);
  throw new UserError(`Invalid resourceId: ${excerpt(text)}. Use a whole number from 1 up.`, {
    notFound: true,
  });
}

export function dynamicResource(type: ResourceType, id: number, time: string) {
  const uri = `demo://resource/dynamic/${type.toLowerCase()}/${id}`;
  if (type === 'Text') {
    return {
      uri,
      mimeType: 'text/plain',
      text: `Resource ${id}: This is a plaintext resource created at ${time}`,
    };
  }
  const blob = Buffer.from(`Resource ${id}: This is a base64 blob created at ${time}`).toString('base64');
  return { uri, mimeType: 'application/octet-stream', blob };
}
