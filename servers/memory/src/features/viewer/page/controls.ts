// A sandboxed frame may not open a dialog or submit a form, so questions and editors take the place of a row's buttons.
import { action, element } from './dom.ts';

const MAX_EDITOR_ROWS = 6;

export interface Offer {
  /** The button's text, and what it says to a screen reader. */
  label: string;
  title: string;
  /** Either a question to confirm, or a text to edit. */
  question?: string;
  text?: string;
  /** Names its draft. */
  key: string;
  /** Resolves once the change has ended, well or not. `onDone` runs if it went well, before the panel is drawn again. */
  run(text: string, onDone: () => void): Promise<void>;
}

/** An open question or editor. It is kept apart from the panel, so that it outlasts a reload. */
export interface Draft {
  value: string;
  /** Once it is sent it cannot be called back, so nothing may seem to. */
  sending?: Promise<void> | undefined;
}

export type Drafts = Map<string, Draft>;

export function controls(lead: HTMLElement, offers: (Offer | undefined)[], drafts: Drafts): HTMLElement {
  const row = element('div', { class: 'row controls' });

  /** Returns what should have the focus. */
  function open(offer: Offer, start: HTMLElement): HTMLElement {
    const draft = drafts.get(offer.key) ?? { value: offer.text ?? '' };
    drafts.set(offer.key, draft);
    const close = (): void => {
      drafts.delete(offer.key);
      row.replaceChildren(lead, ...starts);
      start.focus({ preventScroll: true });
    };
    const rows = String(
      Math.min(MAX_EDITOR_ROWS, 1 + Math.max(draft.value.split('\n').length, draft.value.length / 40)),
    );
    const editor = element('textarea', {
      dir: 'auto',
      rows,
      'aria-label': offer.title,
      'data-key': offer.key,
    });
    editor.value = draft.value;
    async function disableWhileSending(): Promise<void> {
      for (const control of [yes, no, editor]) control.disabled = true;
      await draft.sending;
      draft.sending = undefined;
      for (const control of [yes, no, editor]) control.disabled = false;
    }
    async function submit(): Promise<void> {
      if (!offer.question && (draft.value === offer.text || !draft.value.trim())) return close();
      draft.sending = offer.run(draft.value.trim(), () => drafts.delete(offer.key));
      await disableWhileSending();
    }
    const yes = offer.question
      ? action({ class: 'small danger' }, submit, `Yes, ${offer.label.split(' ')[0]?.toLowerCase()}`)
      : action({}, submit, 'Save');
    const no = action({ 'data-key': `no ${offer.key}` }, close, offer.question ? 'Keep' : 'Cancel');
    editor.addEventListener('input', () => {
      draft.value = editor.value;
    });
    editor.addEventListener('keydown', (event) => {
      if (event.isComposing || event.shiftKey || !['Enter', 'Escape'].includes(event.key)) return;
      event.preventDefault();
      event.stopPropagation();
      (event.key === 'Enter' ? yes : no).click();
    });
    row.replaceChildren(offer.question ? element('span', {}, offer.question) : editor, yes, no);
    if (draft.sending) void disableWhileSending();
    return offer.question ? no : editor;
  }

  const given = offers.filter((offer) => offer !== undefined);
  const starts: HTMLElement[] = given.map((offer) => {
    const onClick = (): void => {
      open(offer, start).focus({ preventScroll: true });
      row.scrollIntoView({ block: 'nearest' });
    };
    const start = action(
      { 'aria-label': offer.title, 'data-key': `start ${offer.key}` },
      onClick,
      offer.label,
    );
    return start;
  });
  row.replaceChildren(lead, ...starts);
  for (const [index, offer] of given.entries()) if (drafts.has(offer.key)) open(offer, starts[index] ?? row);
  return row;
}
