export const MEBIBYTE = 1024 * 1024;

const UNITS = ['KB', 'MB', 'GB', 'TB'];

export function formatSize(bytes: number): string {
  const power = UNITS.findLastIndex((_, index) => bytes >= 1024 ** (index + 1));
  return power < 0 ? `${bytes} B` : `${(bytes / 1024 ** (power + 1)).toFixed(2)} ${UNITS[power]}`;
}
