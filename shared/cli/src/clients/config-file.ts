import { isUtf8 } from 'node:buffer';
import { accessSync, chmodSync, constants, existsSync, readFileSync, writeFileSync } from 'node:fs';
import {
  errorCode,
  heldFileAdvice,
  realPathOf,
  replaceFile,
  UserError,
  utf16OrderOf,
} from '@plumbline-mcp/kit';
import type { Client } from './clients.ts';
import { isTable, lineAt, ParseFault, type Table } from './format.ts';
import { hasComments } from './json.ts';

export interface ConfigFile {
  path: string;
  /** Undefined if there is no such file. */
  bytes: Buffer | undefined;
  /** Named only if it is not plain UTF-8. */
  encoding: string | undefined;
  text: string;
  content: Table;
}

export function readConfig(client: Client, path: string): ConfigFile {
  const bytes = readIfThere(path);
  try {
    const { text, encoding } = decode(bytes ?? Buffer.alloc(0));
    const content = parse(client, text);
    if (!isTable(content)) throw new ParseFault(1, 'the file must hold one object');
    if (!isTable(content[client.section] ?? {})) {
      const line = lineAt(text, text.indexOf(client.section));
      throw new ParseFault(line, `${client.section} must map names to servers`);
    }
    return { path, bytes, encoding, text, content };
  } catch (error) {
    if (!(error instanceof ParseFault)) throw error;
    throw new UserError(
      `${path}, line ${error.line}: ${error.message}. Fix it and try again; nothing was changed.`,
    );
  }
}

/** What pasting from a page leaves behind, which is hard to see and which a parser calls only unexpected. */
const STRAYS: [RegExp, string][] = [
  [/^\s*```/, 'a Markdown code fence'],
  [/[\u00a0\u202f\u200b]/, 'a no-break or zero-width space'],
  [/[“”‘’]/, 'curly quotes'],
  [/\r$/, 'a carriage return with no line feed'],
];

function parse({ format }: Client, text: string): unknown {
  try {
    return format.parse(text);
  } catch (error) {
    if (!(error instanceof ParseFault)) throw error;
    const line = text.split(/(?<=\n|\r(?!\n))/)[error.line - 1] ?? '';
    const stray = STRAYS.find(([pattern]) => pattern.test(line))?.[1];
    throw stray ? new ParseFault(error.line, `${error.message} (the line has ${stray})`) : error;
  }
}

export function commentWarning({ isStrict, title }: Client, { text, path }: ConfigFile): string | undefined {
  if (!isStrict || !hasComments(text)) return undefined;
  return `${path} has comments, and ${title} expects plain JSON. Remove them if it does not load the file.`;
}

function readIfThere(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    const advice = heldFileAdvice(error) ?? 'Check that it is a file of yours.';
    throw new UserError(`${path} cannot be read (${errorCode(error)}). ${advice}`);
  }
}

function decode(bytes: Buffer): { text: string; encoding: string | undefined } {
  const start = bytes.toString('hex', 0, 3);
  const wide = utf16OrderOf(bytes);
  const text = new TextDecoder(wide).decode(bytes);
  if (wide) return { text, encoding: 'UTF-16' };
  // Guessing a code page could garble a path, and the garbled text would then be saved.
  if (!isUtf8(bytes))
    throw new ParseFault(lineAt(text, text.indexOf('\ufffd')), 'the text is not saved as UTF-8');
  return { text, encoding: start === 'efbbbf' ? 'UTF-8 with a byte order mark' : undefined };
}

/** Replaces the file in one step, after making a backup, whose path it returns. `isPrivate` closes it to other users. */
export async function writeConfig(
  { path, bytes }: ConfigFile,
  text: string,
  isPrivate = false,
): Promise<string | undefined> {
  // A config is often a link into a folder of dotfiles, and must stay one.
  const target = realPathOf(path);
  try {
    if (bytes) accessSync(target, constants.W_OK);
    const backup = bytes && writeBackup(path, bytes);
    if (readIfThere(path)?.toString('hex') !== bytes?.toString('hex')) {
      throw new UserError(`${path} was changed by another program just now. Try again.`);
    }
    if (bytes && isPrivate) chmodSync(target, 0o600);
    await replaceFile(target, text);
    return backup;
  } catch (error) {
    if (error instanceof UserError) throw error;
    const advice = heldFileAdvice(error) ?? 'Without --write, the entry is printed.';
    throw new UserError(`${path} cannot be written (${errorCode(error)}), and is unchanged. ${advice}`);
  }
}

/** Never replaces an earlier backup. Only the user may read it, since configs hold tokens. */
function writeBackup(path: string, bytes: Buffer): string {
  let backup = `${path}.bak`;
  for (let number = 2; existsSync(backup); number++) backup = `${path}.${number}.bak`;
  writeFileSync(backup, bytes, { flag: 'wx', mode: 0o600, flush: true });
  return backup;
}
