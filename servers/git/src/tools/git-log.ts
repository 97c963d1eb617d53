import { READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { commitSchema } from '../domain/reading/commit.ts';
import { logPage } from '../domain/reading/log.ts';
import { pagedTool } from './define.ts';
import { cursor, either, flag, lineNumber, paths, repo_path, text } from './shared.ts';

export const gitLog = pagedTool(
  'git_log',
  {
    title: 'History',
    description: 'Commits, newest first. Filters combine.',
    inputSchema: z.object({
      repo_path,
      max_count: z.int().min(1).default(10),
      revision: text.describe('A branch or a range such as main..topic. Default: HEAD.'),
      path: text.describe('A folder, or a file, which is followed through renames.'),
      paths,
      start_line: lineNumber.describe('Only commits that changed these lines of path.'),
      end_line: lineNumber,
      author: text.describe('Part of a name or email.'),
      message: text.describe('Text in the message.'),
      changed_text: text.describe('Exact text that the commit added or removed.'),
      start_timestamp: text.describe('Such as 2024-01-15, 2024-01-15T14:30Z or 2 weeks ago.'),
      end_timestamp: text,
      grep: text.describe('Same as message.'),
      since: text.describe('Same as start_timestamp.'),
      until: text,
      first_parent: flag,
      no_merges: flag,
      oneline: flag.describe('Only the id and subject: far shorter.'),
      stat: flag.describe('With the files of each commit.'),
      all: flag.describe('Every branch and tag.'),
      cursor,
    }),
    outputSchema: z.object({ commits: z.array(commitSchema), oneline: text, nextCursor: text, notice: text }),
    annotations: READS,
  },
  (repo, { path, paths = [], grep, since, until, ...query }, request) =>
    logPage(
      repo,
      {
        ...query,
        paths: path ? [path, ...paths] : paths,
        message: either('"message" and "grep"', query.message, grep),
        start_timestamp: either('"start_timestamp" and "since"', query.start_timestamp, since),
        end_timestamp: either('"end_timestamp" and "until"', query.end_timestamp, until),
      },
      request,
    ),
);
