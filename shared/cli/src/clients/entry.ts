import type { Client } from './clients.ts';
import { isTable, type Table, valueAt } from './format.ts';

const PROXIES = ['HTTPS_PROXY', 'HTTP_PROXY', 'ALL_PROXY', 'NO_PROXY'].flatMap((name) => [
  name,
  name.toLowerCase(),
]);
const NETWORK = [...PROXIES, 'SSL_CERT_FILE', 'SSL_CERT_DIR'];

/** What a server needs of the user's environment, for a client that passes on only what its entry names. */
const NEEDED_VARIABLES: Record<string, string[]> = {
  fetch: [...NETWORK, 'NODE_EXTRA_CA_CERTS'],
  git: [...NETWORK, 'GIT_SSL_CAINFO', 'SSH_AUTH_SOCK', 'GIT_SSH_COMMAND', 'GNUPGHOME', 'XDG_CONFIG_HOME'],
  memory: [...NETWORK, 'NODE_EXTRA_CA_CERTS', 'MEMORY_EMBEDDINGS_KEY'],
};

/** The entry that starts a server on stdio, as this client spells it. `present` is the one that it replaces. */
export function localEntry(
  client: Client,
  server: string,
  [command, ...args]: string[],
  env: Record<string, string>,
  present: Table,
  userEnv: NodeJS.ProcessEnv = {},
): Table {
  // An empty variable is not an unset one, so only those that the user has are named.
  const stripped = (NEEDED_VARIABLES[server] ?? []).filter(
    (name) =>
      userEnv[name] && client.strips?.(name, userEnv[name]) && valueAt(present, ['env', name]) === undefined,
  );
  const all = { ...Object.fromEntries(stripped.map((name) => [name, `\${${name}:-}`])), ...env };
  const variables = Object.keys(all).length > 0 && { [client.hasCommandList ? 'environment' : 'env']: all };
  const launch = client.hasCommandList ? { command: [command, ...args] } : { command, args };
  const needed = client.environment === 'basic' && NEEDED_VARIABLES[server];
  const forwarded = needed && { env_vars: [...new Set([present.env_vars ?? [], needed].flat())] };
  return { ...client.fields, ...launch, ...variables, ...forwarded };
}

/** Any client's entry with `command`, `args` and `env`, as most of them spell it. */
export function inCommonForm({ hasCommandList }: Client, entry: Table): Table {
  if (!hasCommandList || !Array.isArray(entry.command)) return entry;
  const [command, ...args] = entry.command;
  return { ...entry, command, args, env: entry.environment };
}

/**
 * The arguments that an entry gives the server itself, whether it starts ours or the official one. Undefined if it starts
 * something else, or starts it in a container, where paths are not this machine's.
 */
export function serverArgumentsOf(client: Client, entry: Table, server: string): string[] | undefined {
  const words = wordsOf(client, entry);
  if (/(^|[\\/])(docker|podman)(\.exe)?$/.test(words[0] ?? '')) return undefined;
  const program = new RegExp(
    `(server[-_]|plumbline-mcp[-/])${server}([@=][^/]*|-\\d[^/]*|\\.\\w+)?$|${server}[^/]*/dist/\\w+\\.c?js$`,
  );
  const at = words.findIndex(
    (word, index) =>
      (program.test(word.replaceAll('\\', '/')) &&
        !/^(--from|--package|--with|--directory|-p)$/.test(words[index - 1] ?? '')) ||
      (word === server && /plumbline|\.c?js$|\.tgz$|^git|^--$/i.test(words[index - 1] ?? '')),
  );
  return at < 0 ? undefined : words.slice(at + 1);
}

/** Every entry of a config. Claude Code keeps some under each project's folder. */
export function allEntries({ section }: Client, content: Table) {
  const projects = Object.keys(isTable(content.projects) ? content.projects : {});
  return [[], ...projects.map((folder) => ['projects', folder])].flatMap((within) => {
    const table = valueAt(content, [...within, section]);
    return Object.entries(isTable(table) ? table : {}).flatMap(([name, present]) =>
      isTable(present) ? [{ within, name, present }] : [],
    );
  });
}

export function wordsOf(client: Client, entry: Table): string[] {
  const { command = [], args = [] } = inCommonForm(client, entry);
  return [command, args].flat().map(String);
}
