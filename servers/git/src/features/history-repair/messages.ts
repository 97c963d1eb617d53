import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../../domain/access/repository.ts';

// When git continues or squashes, it strips its comments from the message, and with them a subject such as
// "#12 Fix totals". So the command runs with a comment character that no message has. Git's own comments in the files of
// the operation are switched to that character before, and back afterwards, for the user's git to read.

const MARK = '\x01';
const CONFIG = [`core.commentChar=${MARK}`, 'commit.cleanup=strip', 'commit.status=false'];
const MESSAGE_FILES = ['MERGE_MSG', 'rebase-merge/message', 'rebase-merge/message-squash'];
const LIST_FILES = ['rebase-merge/git-rebase-todo', 'rebase-merge/done', 'sequencer/todo'];

/** Git's own comments, with # for the comment character. */
const GENERATED = [
  '# -+ >8 -+\\n(#.*\\n)*',
  '# Conflicts:\\n(#\\t.*\\n)+',
  '# This is (a combination of \\d+ commits\\.|the 1st commit message:|the commit message .\\d+:)\\n',
  '# The (1st commit message|commit message .\\d+) will be skipped:\\n\\n(#.*\\n)*',
  '# (squash|fixup|amend)! .*\\n',
].join('|');

export async function keepingMessages<Result>(
  repo: Repository,
  run: (config: string[]) => Promise<Result>,
): Promise<Result> {
  const settings = await repo.rawRecords(['config', '-z', '--get-regexp', '^core\\.comment(char|string)$'], {
    accept: () => true,
  });
  const comment =
    settings
      .at(-1)
      ?.split('\n')[1]
      ?.replace(/^auto$/, '') || '#';
  const escaped = comment.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const mark = (text: string): string => text.replaceAll(new RegExp(`^${escaped}`, 'gm'), MARK);
  const generated = new RegExp(`^(${GENERATED.replaceAll('#', () => escaped)})`, 'gm');
  const rewrite = (names: string[], edit: (text: string) => string): void => {
    for (const path of names.map((name) => join(repo.layout.gitDir, name)).filter(existsSync)) {
      writeFileSync(path, edit(readFileSync(path, 'latin1')), 'latin1');
    }
  };
  rewrite(MESSAGE_FILES, (text) => text.replaceAll(generated, mark));
  rewrite(LIST_FILES, mark);
  try {
    return await run(CONFIG);
  } finally {
    rewrite([...MESSAGE_FILES, ...LIST_FILES], (text) =>
      text.replaceAll(new RegExp(`^${MARK}`, 'gm'), () => comment),
    );
  }
}
