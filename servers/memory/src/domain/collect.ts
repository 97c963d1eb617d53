export async function collect<Item>(source: AsyncIterable<Item>, limit = Infinity): Promise<Item[]> {
  const items: Item[] = [];
  for await (const item of source) if (items.push(item) >= limit) break;
  return items;
}
