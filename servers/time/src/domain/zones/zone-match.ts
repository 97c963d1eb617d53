/** A zone that a name could refer to. */
export interface ZoneMatch {
  zone: string;
  /** Set for an abbreviation such as PDT, which names one of a zone's two offsets. */
  offsetMinutes?: number;
  /** Set for a town, so that Paris, France outweighs Paris, Texas. */
  population?: number;
}
