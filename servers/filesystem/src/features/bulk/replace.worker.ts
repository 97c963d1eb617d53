import { serveWalks } from '../../domain/walk/serve-walks.ts';
import { createSearchers } from '../grep/grep.ts';
import { planReplacements } from './plan.ts';

serveWalks({ planReplacements }, { searchers: createSearchers() });
