import { type Budget, decodeText, fits, textBlock } from '@plumbline-mcp/kit';

/** More bytes than this can never fit, since no UTF-16 unit takes over three. */
export const maxBytes = ({ limit }: Budget): number => 3 * limit + 8;

/** How many bytes fit once decoded: whole lines if possible, else whole characters, and always some. */
export function fittingLength(bytes: Buffer, budget: Budget): number {
  let length = bytes.length;
  for (
    let text = decodeText(bytes);
    length > 0 && !fits(budget, text);
    text = decodeText(bytes.subarray(0, length))
  ) {
    length = Math.min(length - 1, Math.floor((length * budget.limit) / budget.sizeOf(text)));
    for (let steps = 0; steps < 3 && length > 0 && continues(bytes, length); steps++) length--;
  }
  if (length === bytes.length) return length;
  if (length > 0) return bytes.lastIndexOf('\n', length - 1) + 1 || length;
  do length++;
  while (length < 4 && continues(bytes, length));
  return length;
}

const continues = (bytes: Buffer, at: number): boolean => ((bytes[at] ?? 0) & 0xc0) === 0x80;

/** Quotes a path only if it could pass for several lines of a listing. */
export const showPath = (path: string): string => (/\p{Cc}|^"/u.test(path) ? JSON.stringify(path) : path);

/** A result in both forms. */
export const bothForms = <Fields>(text: string, structuredContent: Fields) => ({
  content: [textBlock(text)] as [ReturnType<typeof textBlock>],
  structuredContent,
});

/** Joins the parts that are there, one to a line. */
export const lines = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join('\n');

/** An indented list for a message: the first few, and how many more there are. */
export function indentedList(items: readonly string[], most = 50): string {
  const rest = items.length > most ? [`… and ${items.length - most} more`] : [];
  return [...items.slice(0, most), ...rest].map((item) => `\t${item}`).join('\n');
}
