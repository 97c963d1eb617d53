import type { Repositories, Services } from './domain/access/repositories.ts';

/** `Services` are what all callers share. A feature's `open` may replace any of them, and add more. */
export interface Dependencies extends Services {
  /** Those that this caller may use. */
  repositories: Repositories;
}
