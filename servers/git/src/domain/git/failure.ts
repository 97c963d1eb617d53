import { stripVTControlCharacters } from 'node:util';
import { sliceWhole, UserError } from '@plumbline-mcp/kit';

const MAX_MESSAGE_CHARS = 8000;
const SECRET_PARAMETER = /([?&][\w-]{0,30}(?:token|key|secret|pass|sig|auth)[\w-]{0,30}=)[^&']+/gi;

export const BARE_ADVICE = 'The repository is bare. Name revisions, or use a work tree of it.';

/** Git's own hints name shell commands. These name what a caller of this server can do. */
const ADVICE: [symptom: RegExp, advice: string][] = [
  [/tell me who you are|empty ident name|auto-detect/, 'Ask the user to set user.name and user.email.'],
  [/failed to sign|unable to sign|failed to write commit object/, 'Ask the user to check the signing key.'],
  [/no tag message/, 'The config has every tag signed, which takes a "message".'],
  [/no such ref: HEAD/, 'The current branch has no commits yet; make one with git_commit.'],
  [/\.lock': File exists/, 'Another git is at work here. Call again; if it lasts, tell the user.'],
  [/dubious ownership|unsafe repository/, 'Ask the user to list the repository under safe.directory.'],
  [/cannot use bare repository/, "The user's safe.bareRepository setting forbids that. Use a work tree."],
  [/must be run in a work tree/, BARE_ADVICE],
  [
    /lazy fetching disabled|promisor remote|not allowed\n.*unable to read/,
    'This partial clone lacks the object, and reads never fetch.',
  ],
  [/ignored by one of your/, 'Any other paths were staged. Leave the ignored ones out, or pass force.'],
  [/did not match any file/, 'Paths are literal, not patterns. git_status lists what has changed.'],
  [/would be overwritten|commit or stash them/, 'Keep that work with git_commit or git_stash first.'],
  [
    /unmerged files|needs merge|edit all merge conflicts|resolve your current index/,
    'Resolve the conflicts that git_status lists, and git_add each file.',
  ],
  [/stale info|remote ref updated/, 'The lease failed: the remote has work that this branch has not seen.'],
  [/\(fetch first\)|non-fast-forward/, 'Bring in the remote commits with git_pull, then push again.'],
  [/possible to fast-forward/, 'The histories have diverged. Choose another mode.'],
  [
    /terminal prompts disabled|Authentication failed|Permission denied \(|Host key verification/,
    'This server never prompts. Ask the user to set up a credential helper or an SSH agent.',
  ],
  [
    /bad revision|unknown revision|valid object name|invalid (object name|reference|upstream)|single revision|malformed object|not something we can merge/i,
    'git_branch, git_list and git_log show what there is.',
  ],
];

/** A git command that ended badly, in git's words and with what to try next. */
export class GitFailure extends UserError {
  constructor(command: string, printed: string, knownAdvice?: string) {
    const output = cleanOutput(printed) || 'It printed no reason; a hook may have refused.';
    const advice =
      knownAdvice ??
      ADVICE.find(([symptom]) => symptom.test(output))?.[1] ??
      'Fix the error above and retry.';
    super(`git ${command} failed: ${output}\n${advice}`);
  }
}

/** Turns a failed look-up into undefined. Cancellation and other faults still throw. */
export function ignoreGitFailure(error: unknown): undefined {
  if (error instanceof GitFailure) return undefined;
  throw error;
}

/** What git and its hooks printed, fit for a result: no colour, progress, hints or credentials, and short. */
export function cleanOutput(output: string): string {
  const lines = stripVTControlCharacters(output)
    .split(/\r?\n/)
    .map((line) => line.slice(line.lastIndexOf('\r') + 1))
    .filter((line) => !line.startsWith('hint:'));
  const text = maskCredentials(lines.join('\n')).replaceAll(':(literal)', '').replace(/^\n+/, '').trimEnd();
  if (text.length <= MAX_MESSAGE_CHARS) return text;
  const half = MAX_MESSAGE_CHARS / 2;
  return `${sliceWhole(text, half)}\n[… output left out …]\n${text.slice(-half)}`;
}

/** Hides passwords and tokens in URLs. An SSH user name alone is no secret; an HTTP one often is a token. */
export function maskCredentials(text: string): string {
  return text.replaceAll(/(\b[a-z][a-z\d+]{1,15}:\/\/)(\S+)/gi, (_, scheme: string, rest: string) => {
    const user = (/^[^/:@]*:(?!\d+\/).*@/.exec(rest) ?? /^[^/]*@/.exec(rest))?.[0] ?? '';
    const isSecret = user !== '' && (user.includes(':') || !/ssh/i.test(scheme));
    const address = rest.slice(user.length).replaceAll(SECRET_PARAMETER, '$1***');
    return `${scheme}${isSecret ? '***@' : user}${address}`;
  });
}
