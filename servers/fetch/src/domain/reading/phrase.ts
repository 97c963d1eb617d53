import { phraseSource } from '@plumbline-mcp/documents';
import type { Hit, Syntax } from './content.ts';

const CONTEXT = 80;

export function* matches(text: string, syntax: Syntax, phrase: string): Iterable<Hit> {
  const pattern = new RegExp(phraseSource(phrase, syntax !== 'converted'), 'giu');
  for (const { index, 0: match } of text.matchAll(pattern)) {
    const from = Math.max(0, index - CONTEXT);
    const to = index + match.length + CONTEXT;
    yield {
      index,
      describe: () => `${from > 0 ? '…' : ''}${text.slice(from, to)}${to < text.length ? '…' : ''}`,
    };
  }
}
