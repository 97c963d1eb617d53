import type { DetailsView } from './details.ts';
import { button, element, marked } from './dom.ts';

/** The frame round an entity's details. It keeps the focus, the scroll position and the drafts while they are redrawn. */
export class Panel {
  readonly root = element('aside', { 'aria-label': 'Details' });
  readonly #close: () => void;
  /** By entity. */
  readonly #kept = new Map<string, Pick<DetailsView, 'drafts' | 'factsBefore'>>();
  /** Which row had the focus last. */
  #focusedRow = -1;

  constructor(close: () => void) {
    this.#close = close;
    this.root.addEventListener('focusin', ({ target }) => {
      const row = this.#rows().findIndex((each) => each.contains(target as Node));
      if (row >= 0) this.#focusedRow = row;
    });
  }

  /** Notes the facts that are about to be shown, and returns those shown before, with their drafts. */
  swapFacts(name: string, facts: DetailsView['factsBefore']) {
    const before = this.#kept.get(name) ?? { drafts: new Map(), factsBefore: [] };
    this.#kept.set(name, { ...before, factsBefore: facts });
    return before;
  }

  rename(name: string, becomes: string): void {
    const kept = this.#kept.get(name);
    if (kept) this.#kept.set(becomes, kept);
  }

  /** What should take the focus after a change has removed the control that had it. */
  focusTarget(): HTMLElement | null {
    const rows = this.#rows();
    const row = rows[Math.min(this.#focusedRow, rows.length - 1)];
    return row?.querySelector('button') ?? this.root.querySelector('h2');
  }

  fill(name: string, needles: string[], body: HTMLElement[], takeFocus = false): void {
    const { scrollTop } = this.root;
    const focused = document.activeElement as HTMLTextAreaElement;
    const hadFocus = document.hasFocus() && this.root.contains(focused);
    const heading = element('h2', { tabindex: '-1', dir: 'auto' }, ...marked(name, needles));
    const close = button({ class: 'small' }, () => this.#close(), 'Close');
    this.root.replaceChildren(element('div', { class: 'row' }, heading, close), ...body);
    this.root.scrollTop = scrollTop;
    if (!takeFocus && !hadFocus) return;
    const keyed = [...this.root.querySelectorAll<HTMLElement>('[data-key]:enabled')];
    // A draft may have passed to another wording of its fact, and so to another key.
    const same =
      keyed.find(({ dataset }) => dataset.key === focused.dataset.key) ??
      keyed.find((each) => each instanceof HTMLTextAreaElement && each.value === focused.value);
    (same ?? heading).focus({ preventScroll: true });
    if (same instanceof HTMLTextAreaElement)
      same.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  }

  #rows(): HTMLElement[] {
    return [...this.root.querySelectorAll('li')];
  }
}
