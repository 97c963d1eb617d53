// Questions about the memory itself, whose words are in no fact.
import type { FactFilter } from '../../domain/store.ts';
import { wordsOf } from '../../domain/text/words.ts';

const ABOUT_MEMORY = new Set(
  wordsOf(
    'tell say know remember recall learn store save note mention talk discuss new everything anything far',
  ),
);
const PERIOD = /\b(today|yesterday|(?:this|last|past) (?:week|month)|recently|lately)\b/i;

/** Whether the text asks what is remembered in general, and in which period of the server's own time zone. */
export function overviewAskedBy(text: string): Pick<FactFilter, 'since' | 'until'> | undefined {
  const period = PERIOD.exec(text)?.[0].toLowerCase();
  const words = wordsOf(text.replace(PERIOD, ''));
  if (!words.every((word) => ABOUT_MEMORY.has(word))) return undefined;
  if (!period)
    return /\b(who am i|about me)\b/i.test(text) || (words.length > 0 && /\byou\b/i.test(text))
      ? {}
      : undefined;
  const midnight = (daysAgo: number): number => {
    const now = new Date();
    return new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo).getTime();
  };
  if (period === 'today') return { since: midnight(0) };
  if (period === 'yesterday') return { since: midnight(1), until: midnight(0) };
  return { since: midnight((period.endsWith('month') ? 31 : 7) * (period.startsWith('last') ? 2 : 1)) };
}
