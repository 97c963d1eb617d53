// The one list of features. To leave one out, delete its import and entry here, its folder and its tests.
import { assistant } from './assistant/index.ts';
import { browse } from './browse/index.ts';
import { corrections } from './corrections/index.ts';
import { embeddings } from './embeddings/index.ts';
import { history } from './history/index.ts';
import { mirror } from './mirror/index.ts';
import { pgvector } from './pgvector/index.ts';
import { postgres } from './postgres/index.ts';
import { recall } from './recall/index.ts';
import { transfer } from './transfer/index.ts';
import { viewer } from './viewer/index.ts';

export const features = [
  recall,
  browse,
  corrections,
  history,
  assistant,
  transfer,
  viewer,
  mirror,
  postgres,
  embeddings,
  pgvector,
];
