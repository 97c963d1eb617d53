import { errorCode, messageOf, UserError } from '@plumbline-mcp/kit';
import { formatSize } from '../sizes.ts';
import type { Change } from './change.ts';
import type { Effects, UndoInfo } from './history.ts';
import { idOf, type Plan } from './plans.ts';
import type { Shared } from './workspace.ts';

/** A change's plan and its record for undo. Without them it does not go ahead, unless it is `irreversible`. */
export class Transaction {
  readonly plan: Plan;
  readonly #change: Change;
  #notice: string | undefined;

  /** `action` starts a sentence, as in "Deleting x". `removedBytes` is how much an undo would have to keep. */
  constructor(change: Change, action: string, removedBytes: number, steps: Partial<Plan>) {
    const { history, plans, author, irreversible } = change;
    const maxBytes = history?.maxBytes;
    const isTooLarge = maxBytes !== undefined && removedBytes > maxBytes;
    if (isTooLarge && !irreversible) {
      throw new UserError(
        `${action} is too large to be undone (${formatSize(removedBytes)}; the limit is ${formatSize(maxBytes)}), so nothing was changed. ` +
          'Pass irreversible: true to go ahead anyway.',
      );
    }
    if (isTooLarge) this.#notice = 'This change cannot be undone: it is too large.';
    const isRecorded = maxBytes !== undefined && !isTooLarge;
    const name = history && isRecorded ? history.nameFor(plans.newId(), removedBytes) : plans.newId();
    this.plan = { name, author, isRecorded, rewrites: [], transfers: [], ...steps };
    this.#change = change;
  }

  get undoInfo(): UndoInfo {
    return { changeId: this.plan.isRecorded ? idOf(this.plan.name) : undefined, notice: this.#notice };
  }

  savePlan(): Promise<void> {
    return this.#change.plans.save(this.plan).catch((error) => this.goOnUnrecorded(error));
  }

  async record(effects: Effects): Promise<void> {
    const { name, author, isRecorded } = this.plan;
    if (isRecorded)
      await this.#change.history?.record(name, author, effects).catch((error) => this.goOnUnrecorded(error));
  }

  /** Throws unless the caller has agreed to that. */
  goOnUnrecorded(error: unknown): void {
    if (!this.plan.isRecorded) return;
    const cause = `the undo journal in ${this.#change.policy.journal} could not record it (${errorCode(error) ?? messageOf(error)})`;
    if (!this.#change.irreversible) {
      throw new UserError(
        `Nothing was changed, because ${cause}. Ask the user to check that folder's permissions and free space, or pass irreversible: true to go ahead without undo.`,
      );
    }
    this.plan.isRecorded = false;
    this.#notice = `This change cannot be undone: ${cause}.`;
  }
}

/** The last step of a change that stands. */
export async function commit({ history, plans, forgetCopies }: Shared, plan: Plan): Promise<void> {
  const { name, author, rewrites, transfers } = plan;
  for (const { path } of rewrites) await forgetCopies?.(path);
  for (const { kind, from } of transfers) if (kind !== 'copy') await forgetCopies?.(from);
  if (author.undoes) await history?.forget(author.undoes);
  await plans.drop(name);
}

/** The last step of a change that was taken back whole. */
export async function abandon({ history, plans }: Shared, { name, isRecorded }: Plan): Promise<void> {
  if (isRecorded) await history?.forget(name);
  await plans.drop(name);
}
