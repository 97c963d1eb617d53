// What Windows and macOS do differently with files. Each function takes the platform, so that it can be tested anywhere.
import { lstatSync } from 'node:fs';
import { homedir } from 'node:os';
import nodePath, { type PlatformPath } from 'node:path';
import { errorCode } from '../common/errors.ts';
import { orUndefined } from '../common/json.ts';

export interface Platform {
  path: PlatformPath;
  home(): string;
}

export const THIS_PLATFORM: Platform = { path: nodePath, home: homedir };

export const isWindows = ({ path }: Platform): boolean => path.sep === '\\';

/** A path as globs and git write it. */
export const withSlashes = (path: string, platform: Platform = THIS_PLATFORM): string =>
  isWindows(platform) ? path.replaceAll('\\', '/') : path;

/** One spelling for the names that a volume may take for the same. */
export const foldName = (path: string): string =>
  (/[^ -~]/.test(path) ? path.normalize('NFKC') : path).toLowerCase();

/** Reads a Windows path as Explorer copies it, and as URIs, Git Bash and long-path programs write it. */
export const plainWindowsForm = (path: string): string =>
  path
    .replace(/^"|"$/g, '')
    .replace(/^[\\/]{2}[?.][\\/]UNC[\\/]/i, '\\\\')
    .replace(/^[\\/]{2}[?.][\\/](?=[a-z]:)/i, '')
    .replace(/^\/([a-z]):?([\\/]|$)|^([a-z]):$/i, '$1$3:\\');

/** The superscript digits are escaped, since a bundle that is not all ASCII starts more slowly. */
const DEVICE = /^(CON|PRN|AUX|NUL|(COM|LPT)[1-9\u00b9\u00b2\u00b3]|CON(IN|OUT)\$)(?= *(\.|$))/i;

/** Why Windows cannot have a file of this name. Node would make some of them, which Explorer then cannot remove. */
export function windowsNameFault(name: string): string | undefined {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: Windows forbids exactly these.
  const character = /[<>:"|?*\x00-\x1f]/.exec(name)?.[0];
  if (character) return `holds the character ${JSON.stringify(character)}`;
  if (/[. ]$/.test(name)) return `ends in a ${name.endsWith('.') ? 'dot' : 'space'}`;
  const device = DEVICE.exec(name)?.[0];
  return device && `is taken for the device ${device.toUpperCase()}`;
}

const CLOSE_THE_PROGRAM = 'Another program is using it. Close it there and try again.';

const EPERM_ADVICE: Partial<Record<NodeJS.Platform, string>> = {
  win32:
    'Another program may have it, or a file in it, open: close it there and try again. ' +
    'Otherwise it is read-only, or Controlled folder access or its permissions keep this program out.',
  darwin:
    'macOS may be keeping this folder from the app that started the server: allow it in System Settings, ' +
    'Privacy & Security, Files and Folders, and restart the app. Otherwise the file is locked in Finder.',
};

/** What to do when another program or the system holds a file, whatever its permissions say. */
export function heldFileAdvice(
  error: unknown,
  system: NodeJS.Platform = process.platform,
): string | undefined {
  const code = errorCode(error);
  if (code === 'EBUSY') return CLOSE_THE_PROGRAM;
  return code === 'EPERM' ? EPERM_ADVICE[system] : undefined;
}

/** Where cloud services keep files, and the largest file that is on disk yet takes up no block of its own. */
const CLOUD: Partial<Record<NodeJS.Platform, { folders: RegExp; inlineBytes: number }>> = {
  darwin: { folders: /\/(Library\/(Mobile Documents|CloudStorage)|Desktop|Documents)\//, inlineBytes: 0 },
  win32: { folders: /[\\/](OneDrive|Dropbox|iCloudDrive)[^\\/]*[\\/]/i, inlineBytes: 1024 },
};

/** Whether reading a file would first download it. Node shows no flag for that, only a size that takes no room. */
export function isOnlyInCloud(path: string, system: NodeJS.Platform = process.platform): boolean {
  const cloud = CLOUD[system];
  if (!cloud?.folders.test(path)) return false;
  const stats = orUndefined(() => lstatSync(path));
  return stats?.blocks === 0 && stats.size > cloud.inlineBytes;
}
