import { serveWalks } from '../../domain/walk/serve-walks.ts';
import { completions, filesAfter, overview } from './queries.ts';
import { requireWatchable } from './watch.ts';

serveWalks({ completions, filesAfter, overview, requireWatchable }, {});
