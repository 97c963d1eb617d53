import { existsSync, readFileSync } from 'node:fs';
import type { SourceMap as Positions } from 'node:module';
import { dirname, resolve } from 'node:path';

/** Rewrites positions in a bundle as positions in its source. Node's own support would read the map at every start. */
export function withSourcePositions(stack: string): string {
  // Importing this would slow every start.
  const { SourceMap } = process.getBuiltinModule('node:module');
  const maps = new Map<string, Positions>();
  return stack.replaceAll(
    /(?<=\(|at (?:async )?)((?:\/|\w:\\).+\.cjs):(\d+):(\d+)/g,
    (position, file, line, column) => {
      if (!existsSync(`${file}.map`)) return position;
      if (!maps.has(file)) maps.set(file, new SourceMap(JSON.parse(readFileSync(`${file}.map`, 'utf8'))));
      const entry = maps.get(file)?.findEntry(line - 1, column - 1);
      if (!entry || !('originalSource' in entry)) return position;
      return `${resolve(dirname(file), entry.originalSource)}:${entry.originalLine + 1}:${entry.originalColumn + 1}`;
    },
  );
}
