import { action, element } from './dom.ts';
import type { Undo } from './memory.ts';

export interface Change {
  /** What to tell the user afterwards, such as "Fact deleted", and what it was done to. */
  done: string;
  subject: string;
  work(): Promise<Undo>;
  /** The entity's name afterwards, or null if it is gone. */
  becomes?: string | null;
}

interface Page {
  follow(name: string | null, becomes: string | null): void;
  refresh(): Promise<void>;
  report(error: unknown): void;
  /** Puts the focus back where the change was made. */
  refocus(): void;
}

/** The user's corrections, one after another, and the line that says how the last one ended. */
export class Changes {
  readonly outcome = element('p', { class: 'row outcome', 'aria-live': 'polite' });
  readonly #page: Page;
  #last = Promise.resolve();
  #pending = 0;

  constructor(page: Page) {
    this.#page = page;
    this.outcome.addEventListener('keydown', (event) => {
      if (event.key !== 'Tab' || !event.shiftKey) return;
      event.preventDefault();
      page.refocus();
    });
  }

  get isBusy(): boolean {
    return this.#pending > 0;
  }

  /** `name` is the entity's before the change. Never rejects. */
  make(name: string | null, change: Change): Promise<void> {
    this.#pending++;
    this.#last = this.#last.then(() => this.#run(name, change)).finally(() => this.#pending--);
    return this.#last;
  }

  async #run(name: string | null, { done, subject, work, becomes = name }: Change): Promise<void> {
    try {
      const undo = await work();
      this.#page.follow(name, becomes);
      await this.#page.refresh();
      const back: Change = {
        done: 'Undone',
        subject,
        work: async () => void (await undo?.()),
        becomes: name,
      };
      const undoButton = undo && action({}, () => this.isBusy || this.make(becomes, back), 'Undo');
      this.outcome.replaceChildren(
        element('span', {}, `${done}: `, element('bdi', {}, `“${subject}”`)),
        undoButton ?? '',
      );
      // The button that was pressed is gone, unless the user has moved on to something else.
      if (document.hasFocus() && document.activeElement?.matches('body, h2')) {
        if (undoButton) undoButton.focus({ preventScroll: true });
        else this.#page.refocus();
      }
    } catch (error) {
      // The likeliest cause is that the page was out of date.
      await this.#page.refresh();
      this.#page.report(`“${subject}” was not changed. ${error instanceof Error ? error.message : error}`);
    }
  }
}
