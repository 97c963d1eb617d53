// The one list of features. To leave one out, delete its import and entry here, its folder and its tests.
import { bulk } from './bulk/index.ts';
import { documents } from './documents/index.ts';
import { duplicates } from './duplicates/index.ts';
import { grep } from './grep/index.ts';
import { images } from './images/index.ts';
import { office } from './office/index.ts';
import { resources } from './resources/index.ts';
import { summarize } from './summarize/index.ts';
import { tables } from './tables/index.ts';
import { undo } from './undo/index.ts';

export const features = [
  grep,
  undo,
  summarize,
  bulk,
  documents,
  images,
  office,
  tables,
  duplicates,
  resources,
];
