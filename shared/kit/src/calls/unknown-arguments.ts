import { UserError } from '../common/errors.ts';
import { excerpt, listSome, MAX_NAMED } from '../common/wording.ts';
import type { ServerDefinition } from '../definitions/server.ts';
import type { Tool } from '../definitions/tool.ts';
import { argumentNames } from './arguments.ts';
import { squash, type UnknownArgument } from './repair.ts';

// Hosts add keys of their own to a call, so an unknown argument is ignored and named in the result. But a tool that
// changes something must not carry out half a request: `delete {dryRun: true}` would delete. There, a key that may
// be meant to alter or limit the action is refused before anything runs.

/** When false, these ask for what the tool does anyway. */
const OFF_BY_DEFAULT = 'dry dryrun preview simulate simulation pretend whatif noop force append'.split(' ');

const ACTION_WORDS =
  `${OFF_BY_DEFAULT.join(' ')} check test validate verify plan confirm ask interactive apply execute commit
  mode action operation op strategy method flag option opt arg argument parameter param
  prepend insert overwrite replace merge upsert create update delete remove keep preserve backup trash permanent
  soft hard recursive cascade exclusive clobber exist existing missing permission chmod owner encoding
  only except exclude include skip ignore filter where if unless when match pattern glob regex subset partial
  limit max count first last range line start end offset position index occurrence depth before after since until
  older newer expected expire ttl hunk file path dir directory folder cwd target dest destination body`.split(
    /\s+/,
  );

/** What hosts and agents add to say which call this is, or why it is made. */
const LABEL_WORDS = `id uuid host client meta metadata trace session request wait label tag note comment
  reason reasoning rationale explanation justification description summary intent purpose thought`.split(
  /\s+/,
);

const wordsOf = (key: string) =>
  key.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
const hasWord = (key: string, list: readonly string[]) =>
  wordsOf(key).some((word) => list.includes(word) || list.includes(word.replace(/s$/, '')));
const HOSTS_OWN = /^(_|x-|tool)/;

/** Throws if a tool was given an unknown argument that may matter. */
export function refuseIgnoredOptions<Dependencies>(
  { tools, optionWords = [], subjectWords = [] }: ServerDefinition<Dependencies>,
  tool: Tool<Dependencies>,
  unknown: UnknownArgument[],
): void {
  if (unknown.length === 0) return;
  if (tool.annotations.readOnlyHint) {
    const meant = unknown.filter(
      ({ key, value }) =>
        value !== null && !HOSTS_OWN.test(key) && hasWord(key, subjectWords) && !hasWord(key, LABEL_WORDS),
    );
    if (meant.length === 0) return;
    throw new UserError(
      `${tool.name} has no argument ${listNames(meant)}, and without it would answer another question. It takes ${argumentNames(tool.inputSchema)}. Call again with those.`,
    );
  }
  const names = tools.flatMap(({ inputSchema }) => Object.keys(inputSchema.shape));
  const mayMatter = ({ path, key, value }: UnknownArgument): boolean => {
    const has = (list: readonly string[]) => hasWord(key, list);
    // n8n adds `action: "sendMessage"` to every call.
    if (value === null || value === 'sendMessage' || (value === false && has(OFF_BY_DEFAULT))) return false;
    // Hosts send a bare `id`, which an undo tool may also have.
    if (key !== 'id' && names.some((name) => squash(name) === squash(key))) return true;
    if (HOSTS_OWN.test(key)) return has(OFF_BY_DEFAULT);
    if (has(ACTION_WORDS) || (has(optionWords) && !has(['id']))) return true;
    // Any other switch or list is more likely an option than a label.
    return path === key && !has(LABEL_WORDS) && (typeof value === 'boolean' || Array.isArray(value));
  };
  const refused = unknown.filter(mayMatter);
  if (refused.length === 0) return;
  throw new UserError(
    `Nothing was changed: ${tool.name} has no argument ${listNames(refused)}, and ignoring that could do something you did not ask for. ` +
      `It takes ${argumentNames(tool.inputSchema)}. Call again with only those, or use another tool.`,
  );
}

export function listNames(unknown: UnknownArgument[]): string {
  const names = unknown.slice(0, MAX_NAMED).map(({ path }) => excerpt(path, 40));
  return listSome(names, unknown.length);
}
