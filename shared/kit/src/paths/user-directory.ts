import { type Platform, THIS_PLATFORM } from './platform.ts';

const OURS = 'plumbline-mcp';

const XDG = {
  data: { variable: 'XDG_DATA_HOME', fallback: '.local/share' },
  state: { variable: 'XDG_STATE_HOME', fallback: '.local/state' },
};

/** The folder that Plumbline's own servers share. Any other server gets one of its own from `directory` in `open`. */
export function userDirectory(
  kind: keyof typeof XDG,
  env: NodeJS.ProcessEnv,
  system: NodeJS.Platform = process.platform,
  { path, home }: Platform = THIS_PLATFORM,
): string {
  const { variable, fallback } = XDG[kind];
  const chosen = env[variable];
  if (chosen && path.isAbsolute(chosen)) return path.join(chosen, OURS);
  if (system === 'darwin') return path.join(home(), 'Library/Application Support', OURS);
  if (system === 'win32') return path.join(env.LOCALAPPDATA || path.join(home(), 'AppData/Local'), OURS);
  return path.join(home(), fallback, OURS);
}

/** The folder for the server called `name`. */
export function serverDirectory(name: string, kind: keyof typeof XDG, env: NodeJS.ProcessEnv): string {
  const folder = name.startsWith(`${OURS}-`)
    ? OURS
    : name.replace(/^[@.]+/, '').replaceAll(/[^\p{L}\d._-]+/gu, '-');
  return THIS_PLATFORM.path.join(userDirectory(kind, env), '..', folder);
}
