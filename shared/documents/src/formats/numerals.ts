const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

function roman(number: number): string {
  const [letters, value] = ROMAN.find(([, value]) => value <= number) ?? [];
  return letters && value ? letters + roman(number - value) : '';
}

/** After the last letter come doubled ones: z, aa, bb. */
const lettered = (letters: string) => (number: number) =>
  (letters[(number - 1) % letters.length] ?? '').repeat(Math.ceil(number / letters.length));

const inDigits = (system: string) => (number: number) =>
  number.toLocaleString('en', { numberingSystem: system, useGrouping: false });

const hanDigits = inDigits('hanidec');
const han = (number: number): string =>
  number < 10 || number > 99
    ? hanDigits(number)
    : `${number < 20 ? '' : hanDigits(Math.floor(number / 10))}十${number % 10 ? hanDigits(number % 10) : ''}`;

const UNITS =
  'Zero One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Fourteen Fifteen Sixteen Seventeen Eighteen Nineteen'.split(
    ' ',
  );
const TENS = 'Twenty Thirty Forty Fifty Sixty Seventy Eighty Ninety'.split(' ');

function inWords(number: number): string {
  if (number > 99) return String(number);
  const unit = number % 10 ? `-${UNITS[number % 10]?.toLowerCase()}` : '';
  return UNITS[number] ?? `${TENS[Math.floor(number / 10) - 2]}${unit}`;
}

const IRREGULAR: Record<string, string> = {
  one: 'first',
  two: 'second',
  three: 'third',
  five: 'fifth',
  eight: 'eighth',
  nine: 'ninth',
  twelve: 'twelfth',
};

function ordinalInWords(number: number): string {
  const words = inWords(number)
    .toLowerCase()
    .replace(/\w+$/, (last) => IRREGULAR[last] ?? `${last.replace(/y$/, 'ie')}th`);
  return words.replace(/^./, (first) => first.toUpperCase());
}

const SUFFIXES: Record<string, string> = { one: 'st', two: 'nd', few: 'rd' };
const circled = (number: number) =>
  number >= 1 && number <= 20 ? String.fromCharCode(0x245f + number) : String(number);

/** By the lower-case start of Word's name for each, without `upper` and `lower`. */
const FORMATS: [name: RegExp, write: (number: number) => string][] = [
  [/^none/, () => ''],
  [/^roman/, roman],
  [/^letter/, lettered('abcdefghijklmnopqrstuvwxyz')],
  [/^russian/, lettered('абвгдежзиклмнопрстуфхцчшщыэюя')],
  [
    /^aiueo/,
    lettered('アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン'),
  ],
  [
    /^iroha/,
    lettered(
      'イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシヱヒモセスン',
    ),
  ],
  [/^ganada/, lettered('가나다라마바사아자차카타파하')],
  [/^hebrew2/, lettered('אבגדהוזחטיכלמנסעפצקרשת')],
  [/^ideographtraditional/, lettered('甲乙丙丁戊己庚辛壬癸')],
  [/^(chinese|japanese|taiwanese)counting/, han],
  [/^(ideograph|japanese|taiwanese)digital/, hanDigits],
  [/enclosedcircle/, circled],
  [/^decimalfullwidth/, inDigits('fullwide')],
  [/^thainumbers/, inDigits('thai')],
  [/^hindinumbers/, inDigits('deva')],
  [/^decimalzero/, (number) => String(number).padStart(2, '0')],
  [/^cardinaltext/, inWords],
  [/^ordinaltext/, ordinalInWords],
  [
    /^ordinal/,
    (number) => number + (SUFFIXES[new Intl.PluralRules('en', { type: 'ordinal' }).select(number)] ?? 'th'),
  ],
];

/** A list's number in a format that is named as Word does, such as `upperRoman`. Any other is decimal. */
export function numeral(number: number, format: string): string {
  const name = format.toLowerCase().replace(/upper|lower/, '');
  const write = number >= 0 && number < 10_000 ? FORMATS.find(([start]) => start.test(name))?.[1] : undefined;
  const text = (write ?? String)(number);
  return /upper/i.test(format) ? text.toUpperCase() : text;
}
