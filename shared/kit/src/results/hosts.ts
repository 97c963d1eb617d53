/** What a host can pass to its model. docs/hosts.md says how each figure was measured. */
export interface Host {
  /** Its `clientInfo.name`. */
  clientName?: string;
  /** The most text in one result, counted as bytes of JSON, which is never less than its characters. */
  pageBytes?: number;
  maxLines?: number;
  /** The most for a whole result, images included. */
  maxBytes?: number;
  /** It shows the model escaped JSON in place of the text, so `--client` switches structured results off. */
  textOnly?: boolean;
  /** It drops the images of a result that has structured content. */
  hidesImages?: boolean;
  /** It reads only the first message of a prompt. */
  onePromptMessage?: boolean;
}

/** The values of `--client`. An empty entry has no known limits. */
export const HOSTS: Readonly<Record<string, Host>> = {
  'claude-desktop': { clientName: 'claude-ai', maxBytes: 1_048_576 },
  'claude-code': { clientName: 'claude-code', pageBytes: 36_000, textOnly: true },
  codex: { clientName: 'codex-mcp-client', pageBytes: 11_000, textOnly: true, hidesImages: true },
  gemini: { clientName: 'gemini-cli-mcp-client', pageBytes: 38_000, onePromptMessage: true },
  opencode: { clientName: 'opencode', pageBytes: 48_000, maxLines: 1900 },
  vscode: {},
  cursor: {},
};

/** The host that `--client` names. Without that flag, the one with this `clientInfo.name`. */
export function findHost(flag: string | undefined, clientName: string | undefined): Host | undefined {
  if (flag !== undefined) return HOSTS[flag];
  const host = Object.values(HOSTS).find((known) => clientName && known.clientName === clientName);
  // A client's name is only its own claim, so it never changes the tool list.
  return host && { ...host, textOnly: false };
}
