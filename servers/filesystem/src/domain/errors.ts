import { errorCode, excerpt, heldFileAdvice, UserError } from '@plumbline-mcp/kit';

const NOT_PERMITTED = "The server's user lacks permission. Check the owner and mode with get_file_info.";
const NO_SPACE = 'There is no room on the disk. Free some space and try again.';
const TOO_MANY_OPEN = 'Too many files are open. Try again with fewer calls at once.';

const ADVICE: Record<string, string> = {
  ENOENT: 'Check the spelling, or find it with list_directory or search_files.',
  ENOTDIR: 'Part of the path is a file. Check it with get_file_info.',
  EISDIR: 'That is a directory. Use list_directory, or name a file in it.',
  EEXIST: 'Something else has that name. Choose another, or move that away first.',
  ENOTEMPTY: 'The directory changed meanwhile. List it and try again.',
  ENAMETOOLONG: 'Use a shorter name.',
  EINVAL: 'This file system does not accept that. Check the name for characters it forbids.',
  ELOOP: 'It became a symbolic link meanwhile. Try again.',
  EACCES: NOT_PERMITTED,
  EPERM: NOT_PERMITTED,
  EROFS: 'That volume is mounted read-only. Write somewhere else.',
  ETXTBSY: 'It is running as a program. Stop it and try again.',
  ENOSPC: NO_SPACE,
  EDQUOT: NO_SPACE,
  EFBIG: 'The file would be larger than this system allows. Write less.',
  EMFILE: TOO_MANY_OPEN,
  ENFILE: TOO_MANY_OPEN,
  EIO: 'The disk or the network share failed. Check it and try again.',
};

/** Adds what to try next to a failure of the file system. Node's own words stay, since scripts match them. */
export function withAdvice(error: unknown): unknown {
  const code = errorCode(error) ?? '';
  const advice = heldFileAdvice(error) ?? (Object.hasOwn(ADVICE, code) ? ADVICE[code] : undefined);
  if (!(error instanceof Error) || !advice) return error;
  const notFound = code === 'ENOENT' || code === 'ENOTDIR';
  return new UserError(`${excerpt(error.message, 1000)}. ${advice}`, { notFound, cause: error });
}
