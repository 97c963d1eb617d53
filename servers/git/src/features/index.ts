// The one list of features. To leave one out, delete its import and entry here, its folder and its tests.
import { historyRepair } from './history-repair/index.ts';
import { housekeeping } from './housekeeping/index.ts';
import { inspect } from './inspect/index.ts';
import { remotes } from './remotes/index.ts';
import { resources } from './resources/index.ts';
import { undo } from './undo/index.ts';
import { worktrees } from './worktrees/index.ts';

export const features = [inspect, housekeeping, historyRepair, undo, worktrees, remotes, resources];
