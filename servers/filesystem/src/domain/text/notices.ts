import { partialNotice, UserError } from '@plumbline-mcp/kit';
import { formatSize } from '../sizes.ts';
import type { TextWindow } from './read-window.ts';

// A read that is not the whole, true file says so at its end, where no client can drop it.

const NOT_UTF8 =
  '[This file is not UTF-8: stray bytes are shown as windows-1252. If that looks wrong, pass `encoding`, such as "gbk".]';

function describeWindow({ start, lastLine, totalLines, size, endsMidLine, converted }: TextWindow): string {
  const uncounted = converted ? 'a long document' : `a ${formatSize(size)} file`;
  const whole = totalLines === undefined ? uncounted : `${totalLines} lines`;
  if (start.line === null) return `some lines near the end of ${whole}`;
  return endsMidLine
    ? `part of line ${start.line} of ${whole}`
    : `lines ${start.line}-${lastLine} of ${whole}`;
}

/** The arguments that read on from a window: a line number where one will do, else the cursor. */
export function nextArguments({ next, endsMidLine }: TextWindow, cursor: string | undefined) {
  return next?.line && !endsMidLine ? { offset: next.line } : { cursor };
}

export function continueNotice(window: TextWindow, next: object, toolArguments?: object): string {
  const shown = describeWindow(window);
  return window.next
    ? partialNotice(shown, 'read_text_file', next, toolArguments)
    : `[Partial result: ${shown}, up to the end.]`;
}

function conversionNotice({ converted, start }: TextWindow): string | undefined {
  if (!converted) return undefined;
  const label = start.line && start.byte > 0 && converted.labelAt(start.line);
  const sentences = [converted.origin, label && `This part starts in ${label}.`];
  return `[${[...sentences, ...converted.notes].filter(Boolean).join(' ')}]`;
}

export function withNotices(text: string, window: TextWindow, partial: string | undefined): string {
  const notices = [window.isGuessed && NOT_UTF8, conversionNotice(window), partial].filter(Boolean);
  return notices.length === 0 ? text : `${text}\n${notices.join('\n')}`;
}

/** Writing a read back with its notice would replace a whole file by a part or a guess. */
export function refusePartialReadAsContent(content: string): void {
  const ending = content.slice(-2000).replace(/\[hash: \w{64}\]\s*$/, '');
  const lastLine = ending.trimEnd().split('\n').at(-1) ?? '';
  if (lastLine !== NOT_UTF8 && !/^\[Partial result: (lines \d|part of line|some lines).*\]$/.test(lastLine))
    return;
  throw new UserError(
    'The content ends with the notice of a partial or guessed read, so writing it would lose the rest of the file. ' +
      'Use edit_file to change a part, or remove the notice if this is meant.',
  );
}
