import { serveWalks } from '../../domain/walk/serve-walks.ts';
import { createSearchers } from '../grep/grep.ts';
import { expandMoves } from './expand-moves.ts';
import { planReplacements } from './plan.ts';

serveWalks({ planReplacements, expandMoves }, { searchers: createSearchers() });
