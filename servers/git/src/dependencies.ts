import type { Repositories } from './domain/access/repositories.ts';
import type { Watchers } from './domain/watchers.ts';

export interface Dependencies {
  /** Those that this caller may use. */
  repositories: Repositories;
  watchers: Watchers;
  allowRemote: boolean;
}
