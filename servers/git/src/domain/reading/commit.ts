import * as z from 'zod';
import { decode } from '../results/text.ts';

export const commitSchema = z.object({
  hash: z.string(),
  parents: z.array(z.string()),
  author: z.string(),
  date: z.string(),
  message: z.string(),
});

export type Commit = z.infer<typeof commitSchema>;

/** One NUL-ended record to a commit. Git allows no line break in the fields before the message. */
export const COMMIT_FORMAT = ['-z', '--no-notes', '--use-mailmap', '--format=%H%n%P%n%aN <%aE>%n%aI%n%B'];

export function parseCommit(record: Buffer): Commit {
  const [hash = '', parents = '', author = '', date = '', ...message] = decode(record).split('\n');
  return {
    hash,
    parents: parents.split(' ').filter(Boolean),
    author,
    // Newer versions of git write Z for UTC.
    date: date.replace(/Z$/, '+00:00'),
    message: message.join('\n').trimEnd(),
  };
}

/** The rest of a message is indented, so that no line of it can pass for another commit or for a patch. */
export function showCommit({ hash, parents, author, date, message }: Commit): string {
  return [
    `Commit: ${hash}`,
    `Author: ${author}`,
    `Date: ${date.replace('T', ' ')}`,
    ...(parents.length > 1 ? [`Parents: ${parents.join(' ')}`] : []),
    `Message: ${message.replaceAll('\n', '\n    ')}\n`,
  ].join('\n');
}
