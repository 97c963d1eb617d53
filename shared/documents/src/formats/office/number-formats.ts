import { format, isDateFormat } from 'numfmt';

/** The formats that a file names only by number (ECMA-376, 18.8.30). Those that follow the reader's locale are ISO here. */
export const BUILT_IN_FORMATS: Record<string, string> = {
  ...Object.fromEntries(
    [14, 27, 28, 29, 30, 31, 34, 35, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58].map((id) => [id, 'yyyy-mm-dd']),
  ),
  ...{
    1: '0',
    2: '0.00',
    3: '#,##0',
    4: '#,##0.00',
    9: '0%',
    10: '0.00%',
    11: '0.00E+00',
    12: '# ?/?',
    13: '# ??/??',
  },
  ...{
    15: 'd-mmm-yy',
    16: 'd-mmm',
    17: 'mmm-yy',
    18: 'h:mm AM/PM',
    19: 'h:mm:ss AM/PM',
    20: 'h:mm',
    21: 'h:mm:ss',
  },
  ...{
    22: 'yyyy-mm-dd h:mm',
    32: 'h:mm',
    33: 'h:mm:ss',
    45: 'mm:ss',
    46: '[h]:mm:ss',
    47: 'mm:ss.0',
    48: '##0.0E+0',
  },
  ...{ 37: '#,##0;(#,##0)', 38: '#,##0;(#,##0)', 39: '#,##0.00;(#,##0.00)', 40: '#,##0.00;(#,##0.00)' },
};

/** Excel for the Mac once counted days from 1904. */
const DAYS_TO_1904 = 1462;

export type Formatter = (value: number | string) => string;

/** All 15 digits that a sheet keeps. A narrow column would show a long number as 1.23E+13, and lose an id. */
const general: Formatter = (value) =>
  String(typeof value === 'string' || Number.isInteger(value) ? value : Number(value.toPrecision(15)));

const showsDay = (code: string): boolean =>
  isDateFormat(code) && /[dy]/i.test(code.replaceAll(/\[.*?\]/g, ''));

/** `code` is such as `0.0%` or `d mmm yyyy`. */
export function formatterFor(code: string | undefined, isFrom1904: boolean): Formatter {
  if (!code || /^(general|@)$/i.test(code)) return general;
  const shift = isFrom1904 && showsDay(code) ? DAYS_TO_1904 : 0;
  // Formatting is slow, and a column of dates or prices repeats itself.
  const known = new Map<number, string>();
  return (value) => {
    if (typeof value === 'string')
      return /"@|@"/.test(code) ? format(code, value, { throws: false, invalid: value }) : value;
    const text =
      known.get(value) ??
      format(code, value + shift, { throws: false, nbsp: false, invalid: general(value) });
    if (known.size < 10_000) known.set(value, text);
    return text;
  };
}

/** Undefined unless `code` is that of a date or a time. */
export function isoFormatterFor(code: string | undefined, isFrom1904: boolean): Formatter | undefined {
  if (!code || !isDateFormat(code)) return undefined;
  return formatterFor(showsDay(code) ? 'yyyy-mm-dd hh:mm:ss' : '[hh]:mm:ss', isFrom1904);
}
