/** Sorts what a server wrote to stderr into the warnings of its log, and lines that are not of its log. */
export function readServerLog(stderr: string): { warnings: string[]; plain: string[] } {
  const warnings: string[] = [];
  const plain: string[] = [];
  for (const line of stderr.split(/\r?\n/).filter((text) => text.trim())) {
    try {
      const { time: _time, server: _server, level, message, ...details } = JSON.parse(line);
      if (['debug', 'info', 'notice'].includes(level)) continue;
      warnings.push(Object.keys(details).length > 0 ? `${message} ${JSON.stringify(details)}` : message);
    } catch {
      plain.push(line);
    }
  }
  return { warnings, plain };
}
