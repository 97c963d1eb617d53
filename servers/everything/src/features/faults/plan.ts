import { Chance } from '../../domain/chance.ts';
import { LIST_METHODS, type Request } from '../../domain/messages.ts';
import type { Fault, Stage } from './catalogue.ts';

/** Chooses a fault for a request as it comes. */
type Chooser = (request: Request, stage: Stage, client: unknown) => Fault | undefined;

/** Decides which requests the faults hit. It counts across all clients, so `times=1` outlasts a reconnection. */
export class FaultPlan {
  /** Set once a client has begun the check, whose steps bring their own faults. */
  chooser: Chooser | undefined;
  onDraw: ((client: unknown, faults: Fault[], request: Request) => void) | undefined;
  readonly #counters: { fault: Fault; matched: number; hit: number }[];
  readonly #chance: Chance;

  constructor(faults: Fault[], seed: number | undefined) {
    this.#counters = faults.map((fault) => ({ fault, matched: 0, hit: 0 }));
    this.#chance = new Chance(seed);
  }

  get isEmpty(): boolean {
    return this.#counters.length === 0 && !this.chooser;
  }

  /** The names of the faults that have not hit any request. */
  get unused(): string[] {
    return this.#counters.filter(({ hit }) => hit === 0).map(({ fault }) => fault.name);
  }

  /** The faults that hit a request at this stage. */
  draw(
    request: Request | undefined,
    stage: Stage,
    client: unknown,
    isPossible = (_: Fault) => true,
  ): Fault[] {
    if (!request || this.isEmpty) return [];
    const faults = this.#choose(request, stage, client, isPossible);
    this.onDraw?.(client, faults, request);
    return faults;
  }

  #choose(request: Request, stage: Stage, client: unknown, isPossible: (fault: Fault) => boolean): Fault[] {
    const chosen = this.chooser?.(request, stage, client);
    if (chosen) return [chosen];
    const drawn: Fault[] = [];
    for (const counter of this.#counters) {
      const { fault } = counter;
      if (fault.stage !== stage || !aimsAt(fault, request) || !isPossible(fault)) continue;
      const { after = 0, times = Number.POSITIVE_INFINITY, percent } = fault;
      if (++counter.matched <= after || counter.hit >= times) continue;
      if (percent !== undefined && this.#chance.fraction() * 100 >= percent) continue;
      counter.hit++;
      drawn.push(fault);
      // One refusal ends the request, so the next one keeps its turn.
      if (stage === 'http') break;
    }
    return drawn;
  }
}

function aimsAt({ name, on }: Fault, { method, params }: Request): boolean {
  if (name === 'cursor-loop' && !LIST_METHODS.some((list) => list === method)) return false;
  if (on === undefined) return name === 'cursor-loop' || method === 'tools/call';
  return on === 'all' || on === method || (method === 'tools/call' && on === params.name);
}
