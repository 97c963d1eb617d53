import { defineTool, excerpt, paginate, READS } from '@plumbline-mcp/kit';
import { FixedOffsetZone } from 'luxon';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { DAY, MINUTE, wallTimeAt } from '../domain/clock.ts';
import { queryError } from '../domain/errors.ts';
import { Interpreter } from '../domain/interpreter.ts';
import { commonSpans, type Participant, type Span } from '../domain/meetings.ts';
import { formatInstant } from '../domain/moment.ts';
import { parseClock } from '../domain/parse-time.ts';
import { notices, noticesOf, time, workingDayFields, workingDaysOf, zone } from './shared.ts';

const MAX_DAYS = 366;

const participantSchema = z.object({
  name: z.string().max(100).optional(),
  timezone: zone.optional(),
  work_start: z.string().max(20).default('09:00'),
  work_end: z.string().max(20).default('17:00'),
  ...workingDayFields,
});

const span = { start: z.string(), end: z.string() };
const local = z.object({ name: z.string(), ...span, day_of_week: z.string() });
const slotSchema = z.object({ ...span, minutes: z.number(), local: z.array(local) });

export const findMeetingSlots = defineTool(
  'find_meeting_slots',
  {
    title: 'Find meeting slots',
    description:
      "The stretches of time in which people in several zones are all within their working hours, in UTC and on each one's clock.",
    inputSchema: z.object({
      participants: z.array(participantSchema).min(1).max(50),
      duration_minutes: z.int().min(1).max(1440).default(60),
      from: time.optional().describe("A date or a date-time, in the first participant's zone. Default: now."),
      until: time.optional().describe(`Likewise, and not included. Default: 7 days on; at most ${MAX_DAYS}.`),
      count: z.int().min(1).max(100).default(10),
    }),
    outputSchema: z.object({ slots: z.array(slotSchema), has_more: z.boolean(), notices }),
    annotations: READS,
  },
  async ({ participants, duration_minutes, from, until, count }, dependencies: Dependencies, { budget }) => {
    const interpreter = new Interpreter(dependencies);
    const people: Participant[] = [];
    for (const given of participants) people.push(await readParticipant(given, interpreter));
    const zone = await interpreter.zone(participants[0]?.timezone);
    const start = Math.ceil(interpreter.time(from, zone).instant / MINUTE) * MINUTE;
    const end = until ? interpreter.time(until, zone).instant : start + 7 * DAY;
    if (end <= start || end - start > (MAX_DAYS + 1) * DAY) {
      throw queryError(`until must come after from, by at most ${MAX_DAYS} days. Change one of them.`);
    }

    const spans = commonSpans(people, { start, end }, duration_minutes * MINUTE);
    if (spans.length === 0) {
      interpreter.note(
        `Working hours never overlap for ${duration_minutes} minutes in this range. Widen someone's hours, or shorten the meeting.`,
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
  return { name, zone, start, end, days: workingDaysOf(given, zone, interpreter) };
}

function readHour(text: string): number {
  const sinceMidnight = /^24(:00)?$/.test(text.trim()) ? DAY : parseClock(text);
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
