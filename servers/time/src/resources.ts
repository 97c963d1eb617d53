import { type Budget, defineResource, paginate, prettyJson, type StopWatching } from '@plumbline-mcp/kit';
import type { Dependencies } from './dependencies.ts';
import { MINUTE } from './domain/clock.ts';
import { Interpreter } from './domain/interpreter.ts';
import { allZoneNames, completeZone } from './domain/zones/catalogue.ts';
import { currentTime } from './tools/get-current-time.ts';
import { tzRelease } from './tools/shared.ts';

const mimeType = 'application/json';

export const localTime = defineResource(
  'time://now',
  {
    name: 'now',
    title: 'Local time',
    description: "The time in the user's zone. A subscription ticks each minute.",
    mimeType,
    watch: (_address, { now }: Dependencies, changed) => everyMinute(now, changed),
  },
  (_address, dependencies: Dependencies) => readTime(undefined, dependencies),
);

export const timeInZone = defineResource(
  'time://zone/{+timezone}',
  {
    name: 'zone',
    title: 'Time in a zone',
    description:
      'The time in one zone, named in any way that the tools take. A subscription ticks each minute.',
    mimeType,
    complete: { timezone: completeZone },
    async watch({ timezone }, dependencies: Dependencies, changed) {
      await new Interpreter(dependencies).zone(timezone);
      return everyMinute(dependencies.now, changed);
    },
  },
  ({ timezone }, dependencies: Dependencies) => readTime(timezone, dependencies),
);

export const zoneList = defineResource(
  'time://zones',
  {
    name: 'zones',
    title: 'Time zones',
    description: 'The IANA zone names, and the version of the zone data.',
    mimeType,
  },
  (_address, _dependencies: Dependencies, { budget }) => readZones('', budget),
);

export const zoneListPage = defineResource(
  'time://zones/after/{+timezone}',
  {
    name: 'zones-after',
    title: 'Time zones, continued',
    description: 'The zone names after this one.',
    mimeType,
  },
  ({ timezone }, _dependencies: Dependencies, { budget }) => readZones(timezone, budget),
);

async function readTime(timezone: string | undefined, dependencies: Dependencies) {
  return { text: prettyJson({ ...(await currentTime(timezone, dependencies)), ...tzRelease() }) };
}

async function readZones(after: string, budget: Budget) {
  const all = await allZoneNames();
  const release = tzRelease();
  const rest = all.filter((name) => name > after);
  const text = await paginate(rest, {
    budget,
    render({ items, hasMore }) {
      const next = hasMore ? `time://zones/after/${items.at(-1)}` : undefined;
      return prettyJson({ ...release, total: all.length, zones: items, next });
    },
  });
  return { text };
}

/** Each delay is recalculated, so ticks stay on the minute even after the machine has slept. */
function everyMinute(now: () => number, tick: () => void): StopWatching {
  let timer: NodeJS.Timeout;
  const wait = (): void => {
    const minute = Math.floor(now() / MINUTE);
    timer = setTimeout(
      () => {
        // A timer may fire a moment early.
        if (Math.floor(now() / MINUTE) !== minute) tick();
        wait();
      },
      (minute + 1) * MINUTE - now(),
    );
  };
  wait();
  return () => clearTimeout(timer);
}
