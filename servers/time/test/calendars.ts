// Generated cron expressions and calendar files, for the tests here and those beside other programs.
import fc from 'fast-check';
import { DateTime } from 'luxon';

function cronField(min, max) {
  const value = fc.integer({ min, max });
  const range = fc.tuple(value, value).map((ends) => ends.sort((a, b) => a - b).join('-'));
  const stepped = (base) => fc.tuple(base, fc.integer({ min: 1, max: 5 })).map((parts) => parts.join('/'));
  const item = fc.oneof(
    value,
    range,
    stepped(range),
    stepped(fc.constant('*')),
    fc.constant(`${min}-${max}`),
  );
  return fc.oneof(fc.constant('*'), item, fc.array(item, { minLength: 2, maxLength: 3 })).map(String);
}

export const cronExpressions = fc
  .tuple(cronField(0, 59), cronField(0, 23), cronField(1, 28), cronField(1, 12), cronField(0, 7))
  .map((fields) => fields.join(' '));

const observance = (kind, start, from, to, rule) =>
  `BEGIN:${kind}\nDTSTART:${start}\nTZOFFSETFROM:${from}\nTZOFFSETTO:${to}\nRRULE:FREQ=YEARLY;${rule}\nEND:${kind}`;

/** Each program's way to name a zone, with the IANA zone that has the same clocks. */
export const PROGRAMS = {
  outlook: {
    tzid: 'Customized Time Zone',
    zone: 'Europe/Berlin',
    observances: [
      observance('STANDARD', '16010101T030000', '+0200', '+0100', 'INTERVAL=1;BYDAY=-1SU;BYMONTH=10'),
      observance('DAYLIGHT', '16010101T020000', '+0100', '+0200', 'INTERVAL=1;BYDAY=-1SU;BYMONTH=3'),
    ],
  },
  exchange: {
    tzid: '(UTC+10:00) Canberra, Melbourne, Sydney',
    zone: 'Australia/Sydney',
    observances: [
      observance('STANDARD', '16010401T030000', '+1100', '+1000', 'BYDAY=1SU;BYMONTH=4'),
      observance('DAYLIGHT', '16011007T020000', '+1000', '+1100', 'BYDAY=1SU;BYMONTH=10'),
    ],
  },
  google: { tzid: 'America/Chicago', zone: 'America/Chicago', header: 'X-WR-TIMEZONE:America/Chicago' },
  apple: {
    tzid: 'US/Pacific',
    zone: 'America/Los_Angeles',
    header: 'CALSCALE:GREGORIAN',
    observances: [
      observance('DAYLIGHT', '20070311T020000', '-0800', '-0700', 'BYMONTH=3;BYDAY=2SU'),
      observance('STANDARD', '20071104T020000', '-0700', '-0800', 'BYMONTH=11;BYDAY=1SU'),
    ],
  },
};

/** A file whose events share a UID. In their lines, `@` stands for the TZID parameter. */
export function calendarFile({ tzid, observances, header }, ...events) {
  const zone = observances && [
    'BEGIN:VTIMEZONE',
    `TZID:${tzid.replaceAll(',', '\\,')}`,
    observances,
    'END:VTIMEZONE',
  ];
  const components = events.map((lines) => ['BEGIN:VEVENT', 'UID:1', lines, 'END:VEVENT']);
  return ['BEGIN:VCALENDAR', 'VERSION:2.0', header, zone, components, 'END:VCALENDAR']
    .flat(3)
    .filter(Boolean)
    .join('\n')
    .replaceAll('@', `;TZID="${tzid}":`)
    .replaceAll('\n', '\r\n');
}

const RULES = [
  ['FREQ=DAILY;INTERVAL=9', { days: 9 }],
  ['FREQ=WEEKLY;WKST=SU', { weeks: 1 }],
  ['FREQ=WEEKLY;INTERVAL=3', { weeks: 3 }],
  ['FREQ=MONTHLY', { months: 1 }],
];

const change = fc.record({
  kind: fc.constantFrom('none', 'none', 'deleted', 'added', 'moved', 'onwards'),
  hours: fc.constantFrom(-3, 5, 24, -48, 24 * 11),
});

export const exportedEvents = fc
  .tuple(
    fc.constantFrom(...Object.values(PROGRAMS)),
    fc.constantFrom(...RULES),
    fc.record({ month: fc.integer({ min: 1, max: 12 }), day: fc.integer({ min: 1, max: 28 }) }),
    fc.boolean(),
    fc.array(change, { minLength: 4, maxLength: 10 }),
  )
  .map(([program, [rule, step], date, hasCount, changes]) => {
    const first = DateTime.fromObject({ year: 2027, hour: 9, ...date }, { zone: 'utc' });
    const nth = (n) => Array.from({ length: n }).reduce((time) => time.plus(step), first);
    const text = (time) => time.toFormat("yyyyMMdd'T'HHmmss");
    const last = nth(changes.length + 1).setZone(program.zone, { keepLocalTime: true });
    const end = hasCount ? `COUNT=${changes.length + 2}` : `UNTIL=${text(last.toUTC())}Z`;
    const event = [`DTSTART@${text(first)}`, `RRULE:${rule};${end}`];
    const overrides = changes.flatMap(({ kind, hours }, index) => {
      const [original, other] = [nth(index), nth(index).plus({ hours })].map(text);
      if (kind === 'deleted') event.push(`EXDATE@${original}`);
      if (kind === 'added') event.push(`RDATE@${text(nth(index).plus({ hours, minutes: 30 }))}`);
      const range = { moved: '', onwards: ';RANGE=THISANDFUTURE' }[kind];
      return range === undefined ? [] : [[`RECURRENCE-ID${range}@${original}`, `DTSTART@${other}`]];
    });
    return calendarFile(program, event, ...overrides);
  });
