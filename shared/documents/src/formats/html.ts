import type { Section } from '../section.ts';

export const escapeHtml = (text: string): string =>
  text.replaceAll(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** Every format but PDF and sheets is first put into HTML, so that one library writes all the Markdown. */
export async function sectionOf(html: string, label?: string): Promise<Section> {
  const markdown = (await import('./markdown.lazy.ts')).toMarkdown(html);
  return { label, text: markdown && `${markdown}\n\n` };
}
