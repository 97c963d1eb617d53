import * as z from 'zod';

export const commitSchema = z.object({
  hash: z.string(),
  parents: z.array(z.string()),
  author: z.string(),
  date: z.string(),
  message: z.string(),
  stat: z.array(z.string()).optional(),
  refs: z.string().optional(),
});

export type Commit = z.infer<typeof commitSchema>;

/** One NUL-ended record to a commit. Git allows no line break in the fields before the message. */
export const COMMIT_FIELDS = '%H%n%P%n%aN <%aE>%n%aI%n%B';
export const COMMIT_OPTIONS = ['-z', '--no-notes', '--use-mailmap'];

export function parseCommit(record: string): Commit {
  const [hash = '', parents = '', author = '', date = '', ...message] = record.split('\n');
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
export function showCommit({ hash, parents, author, date, message, stat = [], refs }: Commit): string {
  return [
    `Commit: ${hash}`,
    ...(refs ? [`Refs: ${refs}`] : []),
    `Author: ${author}`,
    `Date: ${date.replace('T', ' ')}`,
    ...(parents.length > 1 ? [`Parents: ${parents.join(' ')}`] : []),
    `Message: ${message.replaceAll('\n', '\n    ')}`,
    ...stat,
    '',
  ].join('\n');
}
