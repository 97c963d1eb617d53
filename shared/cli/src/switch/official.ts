import { basename } from 'node:path/win32';

const ON_NPM = 'filesystem|memory|everything|sequential-thinking';
const ON_PYPI = 'git|time|fetch';
const VERSION = String.raw`(?:(?:@|[=~><]=?)[\w.^~*+,<>=-]+)?`;

const NPM_PACKAGE = new RegExp(
  `(?:^|npm:|/)@modelcontextprotocol/server-(${ON_NPM})${VERSION}(?:/dist/index\\.js)?$`,
);
/** A clone of the official repository. */
const NPM_SOURCE = new RegExp(`/src/(${ON_NPM}|sequentialthinking)/dist/index\\.js$`);
const NPM_BIN = new RegExp(`(?:^|/)mcp-server-(${ON_NPM})(?:\\.cmd)?$`);
const PYTHON_PACKAGE = new RegExp(`(?:^|/)mcp[-_]server[-_](${ON_PYPI})${VERSION}(?:\\.exe)?$`);
const IMAGE = new RegExp(`(?:^|/)mcp/(${ON_NPM}|sequentialthinking|${ON_PYPI})(?:[:@].*)?$`);

const NODE_LAUNCHER = /^(npx|npm|pnpx?m?|yarn|bunx?|node|deno)$/;
const PYTHON_LAUNCHER = /^(uvx?|pipx|py|pythonw?[\d.]*)$/;
/** The word after one of these says where to find the program, and is not the program. */
const TAKES_SOURCE = /^(--from|--spec|--package|--with|--directory|--project|-p)$/;
/** What else a launcher may be given before the program. Any other word is a wrapper, such as a proxy. */
const LAUNCHER_WORD = /^(-.*|exec|x|dlx|run|tool|[\d.]+)$/;

/** An entry of an official server: how it is started, or why it cannot be carried over. */
export type Official = { server: string } & ({ program: string; args: string[] } | { obstacle: string });

export function findOfficial(given: string[]): Official | undefined {
  const words = withoutCmd(given);
  const launcher = basename(words[0] ?? '')
    .toLowerCase()
    .replace(/\.(exe|cmd|bat|ps1)$/, '');
  const hasSource = words.some((word) => NPM_PACKAGE.test(word.replace(/^--package=/, '')));
  const patterns = (index: number): RegExp[] => {
    if (index === 0) return [NPM_BIN, PYTHON_PACKAGE];
    if (PYTHON_LAUNCHER.test(launcher)) return [PYTHON_PACKAGE];
    // On npm, the names of the bins belong to other packages.
    if (NODE_LAUNCHER.test(launcher)) return [NPM_PACKAGE, NPM_SOURCE, ...(hasSource ? [NPM_BIN] : [])];
    return [];
  };
  for (const [index, word] of words.entries()) {
    const server = TAKES_SOURCE.test(words[index - 1] ?? '') ? undefined : serverIn(word, patterns(index));
    if (!server) continue;
    const before = words.slice(1, index);
    if (before.some((each) => /(^|=)(git\+|file:)/.test(each)))
      return { server, obstacle: 'it is installed from a source of its own, which may be changed' };
    const wrapper = before.find(
      (each, at) => !LAUNCHER_WORD.test(each) && !before[at - 1]?.match(/^--(?!yes|quiet|silent)|^-p$/),
    );
    if (wrapper) return { server, obstacle: `it is started through ${wrapper}` };
    const args = words.slice(index + 1);
    return { server, program: word, args: launcher === 'npm' && args[0] === '--' ? args.slice(1) : args };
  }
  if (NODE_LAUNCHER.test(launcher) || PYTHON_LAUNCHER.test(launcher)) return undefined;
  const [server] = words
    .flatMap((word) => word.split(/[\s"']+/))
    .flatMap((word) => serverIn(word, [IMAGE, NPM_PACKAGE, PYTHON_PACKAGE]) ?? []);
  return server
    ? { server, obstacle: `its command is "${launcher}", through which paths and variables may differ` }
    : undefined;
}

const serverIn = (word: string, patterns: RegExp[]): string | undefined =>
  patterns
    .flatMap((pattern) => pattern.exec(word.replaceAll('\\', '/'))?.[1] ?? [])[0]
    ?.replace('sequentialthinking', 'sequential-thinking');

/** `cmd /c npx …` as the command that it runs, unless that needs the shell. */
function withoutCmd(words: string[]): string[] {
  const at = words.findIndex((word) => /^\/[ck]$/i.test(word));
  if (!/^cmd(\.exe)?$/i.test(basename(words[0] ?? '')) || at < 0) return words;
  const rest = words.slice(at + 1);
  if (rest.length > 1) return rest.some((word) => /^[&|<>]|%\w+%/.test(word)) ? words : rest;
  if (/[&|<>^%]/.test(rest[0] ?? '')) return words;
  return rest[0]?.match(/(?:"[^"]*"|[^\s"])+/g)?.map((word) => word.replaceAll('"', '')) ?? [];
}
