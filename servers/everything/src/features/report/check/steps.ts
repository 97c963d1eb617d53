import { AUTH_STEPS } from './auth-steps.ts';
import { FAULT_STEPS } from './fault-steps.ts';
import { FEATURE_STEPS } from './feature-steps.ts';

/** In the order in which they are taken. A client may keep a token, so authorization follows the other features. */
export const STEPS = [...FEATURE_STEPS, ...AUTH_STEPS, ...FAULT_STEPS];
