const MAX_NAMED_ROWS = 10;

/** What became of the rows that are not simply data. */
const FATES = {
  above: 'Left out, above the header',
  repeated: 'Left out, as the header again',
  remark: 'Left out, as a lone remark',
  total: 'Left out, as totals',
  doubtful: 'Counted, though they may be totals',
  hidden: 'Counted, though hidden or filtered out in the sheet ("_hidden" is 1)',
  wide: 'Counted, but with more cells than the header, so their values may be in the wrong columns',
};
export type Fates = Map<keyof typeof FATES, { count: number; rows: number[] }>;

export function record(fates: Fates, fate: keyof typeof FATES, row: number): void {
  const entry = fates.get(fate) ?? { count: 0, rows: [] };
  fates.set(fate, entry);
  if (entry.count++ < MAX_NAMED_ROWS) entry.rows.push(row);
}

export const describeFates = (fates: Fates): string[] =>
  [...fates].flatMap(([fate, { count, rows }]) => {
    const more = count > rows.length ? ` and ${count - rows.length} more` : '';
    return count > 0 ? `${FATES[fate]}: ${count > 1 ? 'rows' : 'row'} ${rows.join(', ')}${more}.` : [];
  });
