export interface Dependencies {
  /** Milliseconds since the epoch. */
  now(): number;
  localZone: string;
}
