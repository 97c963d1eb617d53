import type { Tap } from '../../../wire/tap.ts';
import { METADATA_PATH } from './metadata-path.ts';
import type { Walks } from './walks.ts';

/** Makes the server a protected resource for the check's steps on authorization, once a check has begun. */
export const authTap = (loaded: () => Walks | undefined): Tap => ({
  routes: { [METADATA_PATH]: ({ url }) => loaded()?.resourceMetadata(new URL(url)) },
  onHttp(call) {
    const walks = loaded();
    return walks ? { answer: async (next) => (await walks.challenge(call)) ?? next() } : {};
  },
});
