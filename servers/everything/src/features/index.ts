// The one list of features. To leave one out, delete its import and entry here, its folder and its tests.

import { conformance } from './conformance/index.ts';
import { extensions } from './extensions/index.ts';
import { faults } from './faults/index.ts';
import { report } from './report/index.ts';
import { streams } from './streams/index.ts';
import { tasks } from './tasks/index.ts';

export const features = [streams, tasks, extensions, conformance, faults, report];
