// Numbers and dates as people write them. Some can be read in two ways, and only their column can tell which is meant.

/** With a decimal point and with a decimal comma; or with the day first and with the month first. */
export type Readings<Value> = [first: Value | undefined, second: Value | undefined];

const CURRENCY =
  /[A-Z]{0,2}\p{Sc}|\b(?:USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|RUB|TRY|kr\.?|Fr\.|Rs\.?|Ft)(?![a-z])|zł|Kč|円|元/u;
/** Most cells. With three decimals, the point might mark thousands. */
const PLAIN = /^-?(?:0|[1-9]\d{0,14})(?:\.(?:\d\d?|\d{4,}))?$/;

const withDecimal = (mark: string, groups: string) =>
  new RegExp(
    `^(?=\\D?\\d)(0|[1-9]\\d*|[1-9]\\d{0,2}(?:[${groups}]\\d{2,3})*[${groups}]\\d{3})?(?:[${mark}](\\d+|-{1,2})?)?([eE][-+]?\\d+)?$`,
  );
const [WITH_POINT, WITH_COMMA] = [withDecimal('.', ", '"), withDecimal(',', ". '")];

export const currencyOf = (text: string): string | undefined =>
  PLAIN.test(text) ? undefined : CURRENCY.exec(text)?.[0];

/** A code such as 00123, or one of more digits than a number keeps. */
export const isCode = (text: string): boolean => /^(0\d+|\d{16,})$/.test(text);

export function numberIn(text: string): Readings<number> {
  if (PLAIN.test(text)) return [Number(text), text.includes('.') ? undefined : Number(text)];
  const bare = text
    .replace(CURRENCY, '')
    .replaceAll(/[\u00a0\u202f\u2009]/g, ' ')
    .replaceAll('’', "'")
    .replace(/[−–]/, '-')
    .trim();
  const [, open, digits = '', close = ''] =
    /^([-+(]?) ?([\d.,][\d., ']*?(?:[.,]--?|[eE][-+]?\d+)?) ?(%?\)?|-)$/.exec(bare) ?? [];
  if (open === undefined || (open === '(') !== close.endsWith(')')) return [undefined, undefined];
  const factor = open === '-' || open === '(' || close === '-' ? -1 : 1;
  const read = (pattern: RegExp) => {
    const [match, whole = '', fraction = '', exponent = ''] = pattern.exec(digits) ?? [];
    const value = Number(`${whole.replaceAll(/\D/g, '')}.${fraction.replaceAll('-', '')}0${exponent}`);
    return match === undefined ? undefined : (factor * value) / (close.startsWith('%') ? 100 : 1);
  };
  return [read(WITH_POINT), read(WITH_COMMA)];
}

const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl', 'sv'];
const MONTHS = new Map(
  LANGUAGES.flatMap((language) =>
    (['short', 'long'] as const).flatMap((month) => {
      const { format } = new Intl.DateTimeFormat(language, { month, timeZone: 'UTC' });
      return Array.from({ length: 12 }, (_, index): [string, number] => [
        format(Date.UTC(2000, index, 15))
          .toLowerCase()
          .replace('.', ''),
        index + 1,
      ]);
    }),
  ),
)
  .set('sept', 9)
  .set('mrz', 3);

const TIME = /[T,\s]+(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?([AP]M)?(?: ?(?:Z|UTC|[-+]\d\d:?\d\d))?$/i;
const twoDigits = (value: number | string) => String(value).padStart(2, '0');

/** As ISO text, which SQLite's date functions take. A time stays as it is written, whatever its zone. */
export function dateIn(text: string): Readings<string> {
  const [clock = '', hour = 0, minute, second = 0, half] = TIME.exec(text) ?? [];
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : hour;
  const time = clock && ` ${twoDigits(hours)}:${minute}:${twoDigits(second)}`;
  const iso = (year = '', month: string | number = 0, day = ''): string | undefined => {
    const full = year.length === 2 ? (Number(year) < 69 ? '20' : '19') + year : year;
    const date = `${full}-${twoDigits(month)}-${twoDigits(day)}`;
    return new Date(date).toJSON()?.startsWith(date) ? date + time : undefined;
  };
  const written = text
    .slice(0, text.length - clock.length)
    .toLowerCase()
    .replace(/^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /, '');
  const [, a = '', mark, b = '', c = ''] =
    /^(\d{4}|\d\d?)([-/.年]) ?(\d\d?)(?:\2|月) ?(\d{4}|\d\d?)[.日]?$/.exec(written) ?? [];
  if (a.length === 4) return [iso(a, b, c), iso(a, b, c)];
  // Nobody puts the month first with dots, and 1.2.10 is a version.
  if (mark === '.')
    return c.length === 4 || a.length + b.length === 4 ? [iso(c, b, a), undefined] : [undefined, undefined];
  if (mark) return [iso(c, b, a), iso(c, a, b)];
  const words = written
    .replaceAll(/(?<=\d)(st|nd|rd|th|er)\b|\b(de|of)\b/g, '')
    .split(/[\s,./-]+/)
    .filter(Boolean);
  const month = words.map((word) => MONTHS.get(word)).find(Boolean);
  const [one = '', other = ''] = words.filter((word) => /^\d+$/.test(word));
  const date =
    words.length === 3 && month
      ? one.length === 4
        ? iso(one, month, other)
        : iso(other, month, one)
      : undefined;
  return [date, date];
}

const SHEET_EPOCH = Date.UTC(1899, 11, 30);

/** In a column of dates: 20270105, or 46392, which is how a sheet counts days. */
export function dayNumberIn(text: string): string | undefined {
  if (/^(19|20)\d{6}$/.test(text)) return dateIn(text.replace(/(....)(..)(..)/, '$1-$2-$3'))[0];
  if (!/^[2-6]\d{4}(\.\d+)?$/.test(text)) return undefined;
  const time = new Date(SHEET_EPOCH + Math.round(Number(text) * 86_400) * 1000);
  return time.toJSON().slice(0, 19).replace('T', ' ').replace(' 00:00:00', '');
}
