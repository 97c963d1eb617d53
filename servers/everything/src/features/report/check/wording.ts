// What a client says, made readable, and the few things that are read out of it.
import { excerpt, listSome } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { maskText } from '../../../domain/masking.ts';
import { tryParse } from '../../../domain/messages.ts';

/** "This client does not send X". An error in any other words is the client's failure. */
export const SAYS_LACKING =
  /\b(?:does not|doesn't|cannot|can't) (?:send|support|implement)\b|\bunsupported\b|\bnot[ _]?(?:supported|implemented)|\bunknown method\b|\bmethod not found\b/i;

export const SAYS_REFUSED =
  /\buser (?:has )?(?:rejected|declined|denied|refused|cancell?ed)\b|\b(?:rejected|declined|denied|refused|cancell?ed) by (?:the )?user\b/i;

export const SAYS_TIMEOUT = /timed? ?out|deadline/i;

/** For a model, which may give its host's complaint as the result. */
export const SAYS_ERROR = /error|fail|invalid|timed? ?out|not match|closed|too large|exceed/i;

const MAX_READ_CHARS = 20_000;

const issues = z.array(z.object({ path: z.array(z.unknown()), message: z.string() })).min(1);
const errorReply = z.object({ error: z.object({ message: z.string() }) });
const toolResult = z.object({ content: z.tuple([z.object({ text: z.string() })], z.unknown()) });

/** A tool's result as its text, a JSON-RPC error as its message, and a validator's JSON as sentences. */
function inWords(given: string): string {
  const text = toolResult.safeParse(tryParse(given)).data?.content[0].text ?? given;
  return text
    .replace(/\{.*\}/s, (json) => errorReply.safeParse(tryParse(json)).data?.error.message ?? json)
    .replace(/\[\s*\{.*\]/s, (json) => {
      const problems = issues
        .safeParse(tryParse(json))
        .data?.map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message));
      return problems ? listSome(problems, problems.length, '; ') : json;
    });
}

export const quoted = (text: string): string =>
  `"${maskText(excerpt(inWords(text.slice(0, MAX_READ_CHARS)).replaceAll(/\s+/g, ' ').trim(), 300))}"`;
