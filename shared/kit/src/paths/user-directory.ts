import { type Platform, THIS_PLATFORM } from './spelling.ts';

const XDG = {
  data: { variable: 'XDG_DATA_HOME', fallback: '.local/share' },
  state: { variable: 'XDG_STATE_HOME', fallback: '.local/state' },
};

/** Where a server keeps its files for this user: `data` is theirs to keep, `state` may be lost. Not created here. */
export function userDirectory(
  kind: keyof typeof XDG,
  env: NodeJS.ProcessEnv,
  system: NodeJS.Platform = process.platform,
  { path, home }: Platform = THIS_PLATFORM,
): string {
  const { variable, fallback } = XDG[kind];
  const chosen = env[variable];
  if (chosen && path.isAbsolute(chosen)) return path.join(chosen, 'plumbline-mcp');
  if (system === 'darwin') return path.join(home(), 'Library/Application Support/plumbline-mcp');
  if (system === 'win32')
    return path.join(env.LOCALAPPDATA || path.join(home(), 'AppData/Local'), 'plumbline-mcp');
  return path.join(home(), fallback, 'plumbline-mcp');
}
