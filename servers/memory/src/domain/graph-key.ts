import { sha256 } from '@plumbline-mcp/kit';

/** Names a subject's graph, whatever the length and the characters of the subject. Part of the stored formats. */
export const graphKey = (subject: string): string => sha256().update(subject).digest('hex');
