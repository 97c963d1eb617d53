import { createHash } from 'node:crypto';

/** Names a subject's graph, whatever the length and the characters of the subject. Part of the stored formats. */
export const graphKey = (subject: string): string => createHash('sha256').update(subject).digest('hex');
