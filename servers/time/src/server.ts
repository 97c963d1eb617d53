import type { ServerDefinition } from '@plumbline-mcp/kit';
import manifest from '../package.json' with { type: 'json' };
import type { Dependencies } from './dependencies.ts';
import { planMeeting } from './prompts.ts';
import { localTime, timeInZone, zoneList, zoneListPage } from './resources.ts';
import { addDuration } from './tools/add-duration.ts';
import { convertTime } from './tools/convert-time.ts';
import { findMeetingSlots } from './tools/find-meeting-slots.ts';
import { getCurrentTime } from './tools/get-current-time.ts';
import { getTimeDifference } from './tools/get-time-difference.ts';
import { listClockChanges } from './tools/list-clock-changes.ts';
import { listOccurrences } from './tools/list-occurrences.ts';

export const timeServer: ServerDefinition<Dependencies> = {
  name: 'plumbline-mcp-time',
  title: 'Time',
  version: manifest.version,
  instructions: [
    'Tells the time and does calendar arithmetic across time zones. Use it instead of working out offsets yourself.',
    "A zone may be an IANA name, a city, a country, an offset or a Windows name; left out, it is the user's own.",
    'A time may be ISO 8601, Unix seconds or words, such as "next Tuesday 3pm ET".',
    'Give the date whenever it is not today, since offsets change during the year.',
    'Pass on any "notices" to the user: they say how words were read, which holidays were counted, and when a time is skipped or happens twice.',
  ].join(' '),
  tools: [
    getCurrentTime,
    convertTime,
    addDuration,
    getTimeDifference,
    listClockChanges,
    listOccurrences,
    findMeetingSlots,
  ],
  // Left out, a time is now and a zone is the user's, so passing over a misnamed one would give a wrong date.
  subjectWords: `time datetime date start end from to until after before since base origin source target
    zone timezone tz city location country region holiday year month week day weekday hour minute second duration`.split(
    /\s+/,
  ),
  resources: [localTime, zoneList, zoneListPage, timeInZone],
  prompts: [planMeeting],
};
