import { FixedOffsetZone, Zone, type ZoneOffsetFormat } from 'luxon';
import type { Instant } from '../clock.ts';

/** A luxon zone whose offsets, in minutes east of UTC, come from a function. */
export class OffsetZone extends Zone {
  readonly #name: string;
  override readonly offset: (instant: Instant) => number;
  override readonly offsetName: (instant: Instant) => string;

  constructor(name: string, offset: OffsetZone['offset'], offsetName: OffsetZone['offsetName'] = () => name) {
    super();
    this.#name = name;
    this.offset = offset;
    this.offsetName = offsetName;
  }

  override get type() {
    return 'offsets';
  }

  override get name() {
    return this.#name;
  }

  override get isUniversal() {
    return false;
  }

  override get isValid() {
    return true as const;
  }

  override formatOffset(instant: Instant, format: ZoneOffsetFormat): string {
    return FixedOffsetZone.instance(this.offset(instant)).formatOffset(instant, format);
  }

  override equals(other: Zone): boolean {
    return other.type === this.type && other.name === this.name;
  }
}
