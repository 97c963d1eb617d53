import type { DateTime } from 'luxon';
import * as z from 'zod';

export const momentSchema = z.object({
  timezone: z.string(),
  datetime: z.string(),
  day_of_week: z.string(),
  is_dst: z.boolean(),
});

export function toMoment(time: DateTime, timezone: string): z.infer<typeof momentSchema> {
  const english = time.setLocale('en-US');
  return {
    timezone,
    datetime: english.toFormat("yyyy-MM-dd'T'HH:mm:ssZZ"),
    day_of_week: english.toFormat('cccc'),
    is_dst: time.isInDST,
  };
}
