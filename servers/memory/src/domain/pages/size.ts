import { type Budget, prettyJson, sliceWhole } from '@plumbline-mcp/kit';

/** What a value adds to pretty JSON as an item of an array that is `depth` levels down. */
export function asItem(value: unknown, depth = 2): string {
  const newLine = `\n${'  '.repeat(depth)}`;
  return `,${newLine}${prettyJson(value).replaceAll('\n', newLine)}`;
}

/** The start of `text` that takes at most `room` as a JSON string. Never empty, so that paging advances. */
export function startThatFits(budget: Budget, text: string, room: number): string {
  const shortest = 2;
  let start = sliceWhole(text, Math.max(shortest, room));
  for (;;) {
    const size = budget.sizeOf(JSON.stringify(start));
    if (size <= room || start.length <= shortest) return start;
    start = sliceWhole(start, Math.max(shortest, Math.floor((start.length * room) / size) - 1));
  }
}
