import { definePrompt, userMessage } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from './dependencies.ts';
import { completeZone } from './domain/zones/catalogue.ts';
import { currentTime } from './tools/get-current-time.ts';

export const planMeeting = definePrompt(
  'plan_meeting',
  {
    title: 'Plan a meeting',
    description: 'Finds times that suit people in several zones.',
    argsSchema: z.object({
      participants: z
        .string()
        .max(5000)
        .describe('Zones or people, with commas between: Asia/Tokyo, Ann in Lisbon from 8 to 4.'),
      duration: z.string().max(200).default('60 minutes').describe('How long. Default: 60 minutes.'),
      when: z
        .string()
        .max(200)
        .default('in the next 7 days')
        .describe('Such as "next week". Default: in the next 7 days.'),
    }),
    complete: {
      async participants(typed) {
        const [, before = '', last = ''] = /^(.*(?:,| in )\s*)?(.*)$/s.exec(typed) ?? [];
        return (await completeZone(last)).map((zone) => before + zone);
      },
    },
  },
  async ({ participants, duration, when }, dependencies: Dependencies) => {
    const { datetime, day_of_week, timezone } = await currentTime(undefined, dependencies);
    const request = [
      `Find a time for a meeting of ${duration}, ${when}, for: ${participants}.`,
      `For me it is now ${day_of_week}, ${datetime} (${timezone}).`,
      'Use find_meeting_slots, and offer the best three times, each on every clock.',
      'If no slot suits everyone, offer its compromises and say who would be early or late.',
      'If the meeting repeats, check list_clock_changes and say in which weeks it shifts for whom.',
    ];
    return { messages: [userMessage(request.join('\n'))] };
  },
);
