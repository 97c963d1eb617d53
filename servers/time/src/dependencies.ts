import type { Surroundings } from './domain/interpreter.ts';

export interface Dependencies extends Surroundings {
  /** The release of the tz database inside this Node, such as 2025c. */
  tzVersion: string;
}
