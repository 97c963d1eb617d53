import { defineTool, excerpt, paginate, READS } from '@plumbline-mcp/kit';
import { FixedOffsetZone } from 'luxon';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { DAY, MINUTE, wallTimeAt } from '../domain/clock.ts';
import { type Compromise, findCompromises } from '../domain/compromises.ts';
import { queryError } from '../domain/errors.ts';
import { Interpreter } from '../domain/interpreter.ts';
import { commonSpans, type Participant, type Span } from '../domain/meetings.ts';
import { formatInstant, type NamedZone } from '../domain/moment.ts';
import { parseClock } from '../domain/parse-time.ts';
import { notices, noticesOf, time, workingDayFields, workingDaysOf, zone } from './shared.ts';

const MAX_DAYS = 366;
const MAX_COMPROMISES = 3;

const participantSchema = z.object({
  name: z.string().max(100).optional(),
  timezone: zone.optional(),
  work_start: z.string().max(20).default('09:00'),
  work_end: z.string().max(20).default('17:00'),
  ...workingDayFields,
  busy: z
    .array(z.object({ start: time, end: time }))
    .max(500)
    .optional()
    .describe("In this person's zone."),
});

const span = { start: z.string(), end: z.string() };
const local = z.object({ name: z.string(), ...span, day_of_week: z.string() });
const slotSchema = z.object({ ...span, minutes: z.number(), local: z.array(local) });
const burden = z.object({
  name: z.string(),
  start: z.string(),
  minutes_early: z.number(),
  minutes_late: z.number(),
});
const compromiseSchema = z.object({ ...span, local: z.array(burden) });

export const findMeetingSlots = defineTool(
  'find_meeting_slots',
  {
    title: 'Find meeting slots',
    description:
      'When people in several zones are all free and within working hours, in UTC and local time. If never, the least bad times as compromises.',
    inputSchema: z.object({
      participants: z.array(participantSchema).min(1).max(50),
      duration_minutes: z.int().min(1).max(1440).default(60),
      from: time.optional().describe("A date or a date-time, in the first participant's zone. Default: now."),
      until: time.optional().describe(`Likewise, and not included. Default: 7 days on; at most ${MAX_DAYS}.`),
      count: z.int().min(1).max(100).default(10),
    }),
    outputSchema: z.object({
      slots: z.array(slotSchema),
      has_more: z.boolean(),
      compromises: z.array(compromiseSchema).optional(),
      notices,
    }),
    annotations: READS,
  },
  async ({ participants, duration_minutes, from, until, count }, dependencies: Dependencies, { budget }) => {
    const interpreter = new Interpreter(dependencies);
    const people: Participant[] = [];
    for (const given of participants) people.push(await readParticipant(given, interpreter));
    const zone = await interpreter.zone(participants[0]?.timezone);
    const start = Math.ceil((await interpreter.time(from, zone)).instant / MINUTE) * MINUTE;
    const end = until ? (await interpreter.time(until, zone)).instant : start + 7 * DAY;
    if (end <= start || end - start > (MAX_DAYS + 1) * DAY) {
      throw queryError(`until must come after from, by at most ${MAX_DAYS} days. Change one of them.`);
    }

    const [range, length] = [{ start, end }, duration_minutes * MINUTE];
    const spans = await commonSpans(people, range, length);
    for (const { days } of people) interpreter.note(days.notice);
    if (spans.length === 0) {
      const compromises = findCompromises(people, range, length, Math.min(count, MAX_COMPROMISES));
      const advice =
        compromises.length > 0
          ? 'The compromises are the least bad times, best first, with how many minutes each person starts before or ends after their working hours.'
          : 'Try a longer range or a shorter meeting.';
      interpreter.note(
        `Free working hours never overlap for ${duration_minutes} minutes in this range. ${advice}`,
      );
      return paginate(
        compromises.map((found) => describeCompromise(found, people)),
        {
          budget,
          render: ({ items }) => ({
            structuredContent: {
              slots: [],
              has_more: false,
              compromises: items,
              notices: interpreter.notices,
            },
          }),
        },
      );
    }
    const slots = spans.slice(0, count + 1).map((found) => describeSlot(found, people));
    return paginate(slots, {
      budget,
      maxItems: count,
      tool: 'find_meeting_slots',
      continueAfter: (slot) => ({ from: slot.end, until: inUtc(end) }),
      describe: ({ length }) => `${length} of ${count}`,
      render: (page) => ({
        structuredContent: {
          slots: page.items,
          has_more: page.hasMore,
          notices: noticesOf(page, count, interpreter),
        },
      }),
    });
  },
);

async function readParticipant(
  given: z.output<typeof participantSchema>,
  interpreter: Interpreter,
): Promise<Participant> {
  const zone = await interpreter.zone(given.timezone);
  const [start, end] = [readHour(given.work_start), readHour(given.work_end)];
  const name = given.name ?? zone.name;
  if (end < start)
    interpreter.note(`The hours of ${name} end before they start, and are read as running overnight.`);
  const busy: Span[] = [];
  for (const span of given.busy ?? []) busy.push(await readBusy(span, zone, interpreter));
  return { name, zone, start, end, busy, days: await workingDaysOf(given, zone, interpreter) };
}

/** An end such as "11:00" is on the day of its start. */
async function readBusy(
  given: { start: string; end: string },
  zone: NamedZone,
  interpreter: Interpreter,
): Promise<Span> {
  const start = await interpreter.time(given.start, zone, { preferWrittenZone: true });
  const end =
    parseClock(given.end) === undefined
      ? await interpreter.time(given.end, zone)
      : await interpreter.time(given.end, start.zone, { date: start.wall.toFormat('yyyy-MM-dd') });
  if (end.instant > start.instant) return { start: start.instant, end: end.instant };
  throw queryError(
    `The busy time from "${given.start}" to "${given.end}" does not end after it starts. For a whole day, end on the next date.`,
  );
}

function readHour(text: string): number {
  const sinceMidnight = parseClock(text);
  if (sinceMidnight !== undefined) return sinceMidnight;
  throw queryError(`Invalid working hour "${excerpt(text)}". Write it as 09:00 or 5pm.`);
}

const inUtc = (instant: number): string => formatInstant(instant, FixedOffsetZone.utcInstance);

function describeSlot({ start, end }: Span, people: Participant[]): z.infer<typeof slotSchema> {
  const local = people.map(({ name, zone: { rules } }) => ({
    name,
    start: formatInstant(start, rules),
    end: formatInstant(end, rules),
    day_of_week: wallTimeAt(rules, start).toFormat('cccc'),
  }));
  return { start: inUtc(start), end: inUtc(end), minutes: (end - start) / MINUTE, local };
}

function describeCompromise(
  { start, end, burdens }: Compromise,
  people: Participant[],
): z.infer<typeof compromiseSchema> {
  const local = people.map(({ name, zone }, index) => ({
    name,
    start: formatInstant(start, zone.rules),
    minutes_early: (burdens[index]?.early ?? 0) / MINUTE,
    minutes_late: (burdens[index]?.late ?? 0) / MINUTE,
  }));
  return { start: inUtc(start), end: inUtc(end), local };
}
