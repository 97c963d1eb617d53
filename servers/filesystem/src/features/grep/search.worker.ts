import { serveWalks } from '../../domain/walk/serve-walks.ts';
import { createSearchers } from './grep.ts';
import { grepPage } from './grep-files.ts';

serveWalks({ grepPage }, { searchers: createSearchers() });
