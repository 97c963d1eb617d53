// A sandboxed frame may not open a dialog or submit a form, so questions and editors take the place of a row's buttons.
import { action, element } from './dom.ts';

/** Each resolves once the change has ended, well or not. */
export interface Offer {
  /** The button's text, and what it says to a screen reader. */
  label: string;
  title: string;
  /** Either a question to confirm, or a text to edit. */
  question?: string;
  text?: string;
  run(text: string): Promise<void>;
}

export function controls(lead: HTMLElement, offers: (Offer | undefined)[]): HTMLElement {
  const row = element('div', { class: 'row controls' });
  const show = (children: HTMLElement[], focused?: HTMLElement): void => {
    row.replaceChildren(...children);
    focused?.focus({ preventScroll: true });
  };

  function open(offer: Offer, start: HTMLElement): void {
    const close = (): void => show([lead, ...starts], start);
    const editor = element('textarea', { dir: 'auto', rows: '2', 'aria-label': offer.title });
    editor.value = offer.text ?? '';
    const unedited = editor.value;
    async function submit(): Promise<void> {
      if (!offer.question && (editor.value === unedited || !editor.value.trim())) return close();
      // Once it is sent it cannot be called back, so nothing may seem to.
      for (const control of [yes, no, editor]) control.disabled = true;
      await offer.run(editor.value.trim());
      for (const control of [yes, no, editor]) control.disabled = false;
    }
    const yes = offer.question
      ? action({ class: 'small danger' }, submit, `Yes, ${offer.label.split(' ')[0]?.toLowerCase()}`)
      : action({}, submit, 'Save');
    const no = action({}, close, offer.question ? 'Keep' : 'Cancel');
    editor.addEventListener('keydown', (event) => {
      if (event.isComposing || event.shiftKey || !['Enter', 'Escape'].includes(event.key)) return;
      event.preventDefault();
      event.stopPropagation();
      (event.key === 'Enter' ? yes : no).click();
    });
    if (offer.question) show([element('span', {}, offer.question), yes, no], no);
    else show([editor, yes, no], editor);
  }

  const starts: HTMLElement[] = offers.flatMap((offer) => {
    if (!offer) return [];
    const start = action({ 'aria-label': offer.title }, () => open(offer, start), offer.label);
    return [start];
  });
  show([lead, ...starts]);
  return row;
}
