// Callers count code points, whereas a string's own indexes count UTF-16 units.

const stepAt = (text: string, index: number): number => ((text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1);

/** The index that lies `count` code points after `from`, or the end of the text. */
export function advance(text: string, from: number, count: number): number {
  let index = from;
  for (let left = count; left > 0 && index < text.length; left--) index += stepAt(text, index);
  return index;
}

export function countCodePoints(text: string, from = 0, to = text.length): number {
  let count = 0;
  for (let index = from; index < to; index += stepAt(text, index)) count++;
  return count;
}
