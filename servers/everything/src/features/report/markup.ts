import { printable } from './scorecard.ts';

/** Clients choose their own names and errors, so every value in HTML or XML passes through here. */
export const escaped = (value: unknown): string =>
  printable(String(value)).replaceAll(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
