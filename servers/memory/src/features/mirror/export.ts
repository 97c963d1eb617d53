import { existsSync } from 'node:fs';
import { errorCode, UserError } from '@plumbline-mcp/kit';
import type { Store } from '../../domain/store.ts';
import { prepareReplacement, recordsOf } from '../transfer/file/save.ts';
import { Checkpoints } from './checkpoint.ts';
import { FileChangedError } from './errors.ts';
import { sameFileIgnoringCtime, signatureOf } from './signature.ts';

/** Rewrites the file if the store is ahead of it, and only while it still is the checkpoint's version. */
export async function exportFile(
  store: Store,
  { path, key }: { path: string; key: string },
  hasWriter: () => Promise<boolean>,
): Promise<void> {
  const checkpoints = new Checkpoints(key);
  const draft = await store.read(async (graph) => {
    const { revision } = await graph.totals();
    const written = existsSync(path) ? ((await checkpoints.read(graph))?.revision ?? 0) : 0;
    return revision === written
      ? undefined
      : { revision, ...(await prepareReplacement(path, recordsOf(graph))) };
  });
  if (!draft) return;
  const { revision, hash, damagedLines } = draft;
  const next = { revision, hash, damagedLines };
  try {
    if (await hasWriter()) throw new UserError(`Another program has ${path} open for writing.`);
    await store.write(async (graph) => {
      await checkpoints.save(graph, {
        revision: 0,
        damagedLines,
        ...(await checkpoints.read(graph)),
        next,
      });
    });
    await store.write(async (graph) => {
      const checkpoint = await checkpoints.read(graph);
      const signature = signatureOf(path);
      if (signature !== undefined && signature !== checkpoint?.signature) throw new FileChangedError();
      if (signature !== undefined && checkpoint && checkpoint.revision >= revision) return;
      if (checkpoint?.next?.hash !== hash) throw new FileChangedError();
      const ours = signatureOf(draft.path);
      await draft.commit().catch((error) => {
        // A purge in another process removes drafts, which may hold what it erased.
        throw errorCode(error) === 'ENOENT' ? new FileChangedError() : error;
      });
      // Another program may have written to it already.
      const renamed = signatureOf(path);
      await checkpoints.save(graph, {
        ...checkpoint,
        ...next,
        next: undefined,
        signature: sameFileIgnoringCtime(ours, renamed) ? renamed : undefined,
      });
    });
  } finally {
    await draft.discard();
  }
}
