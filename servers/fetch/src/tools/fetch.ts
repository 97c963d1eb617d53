import { type Budget, defineTool, READS, type Tool, UserError } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { MAX_SECONDS } from '../domain/limits.ts';
import { parseUrl } from '../domain/network/urls.ts';
import { startAtFragment } from '../domain/results/fragment.ts';
import { imageBlocks, withNotes } from '../domain/results/notes.ts';
import { placesText } from '../domain/results/places.ts';
import { sliceText } from '../domain/results/slices.ts';

const inputSchema = z.object({
  url: z.string().min(1).describe('An http or https URL.'),
  max_length: z.int().min(1).max(999_999).default(5000).describe('Most characters to return.'),
  start_index: z
    .int()
    .min(0)
    .default(0)
    .describe('The character to start from, as a truncated result, an outline or a match gives it.'),
  raw: z.boolean().default(false).describe('Return HTML as it is, not as Markdown.'),
  outline: z.boolean().default(false).describe('List the headings, each with its start_index.'),
  find: z
    .string()
    .max(500)
    .optional()
    .describe('List the places where this phrase occurs, each with its start_index. Case is ignored.'),
  whole_page: z.boolean().default(false).describe('Keep the menus, sidebars and footers too.'),
  links: z
    .boolean()
    .default(true)
    .describe('false leaves out the URLs of links and images, which are often a third of a page.'),
  pages: z.string().min(1).max(200).optional().describe('Only these pages of a PDF, or slides: 3 or 1,4-6.'),
  sheet: z.string().min(1).max(200).optional().describe('Only this sheet of a workbook.'),
  page: z.int().min(1).optional().describe('This page of a PDF as an image, for scans, forms and charts.'),
  member: z
    .string()
    .min(1)
    .max(2000)
    .optional()
    .describe('A file in a zip, an attachment, or a picture in a document.'),
  encoding: z
    .string()
    .max(40)
    .optional()
    .describe('The character set, such as gbk or shift_jis, for a page that comes out garbled.'),
});

export const fetchTool: Tool<Dependencies> = defineTool(
  'fetch',
  {
    title: 'Fetch a URL',
    description:
      'Fetches a URL from the internet. HTML comes back as Markdown, as do PDF and Office documents, JSON and text as they are, ' +
      'and an image as an image. A #fragment starts there. A long page comes in slices: continue with the start_index that the result names, ' +
      'or use outline or find to go straight to the part you need. Offsets hold while the other arguments ' +
      'stay the same. Reading from the start downloads the page anew; other calls reuse a download for 5 minutes.',
    inputSchema,
    annotations: { ...READS, openWorldHint: true },
    // The download, the conversion and the search each end at a limit of their own.
    deadlineMs: 3 * MAX_SECONDS * 1000,
  },
  async (args, { pages, workers }, ctx) => {
    const { max_length: maxLength, start_index: start, outline, encoding, links } = args;
    const phrase = args.find?.trim() || undefined;
    if (outline && phrase) throw new UserError('Give either outline or find, not both.');
    const listsPlaces = outline || phrase !== undefined;
    const view = args.raw ? 'raw' : args.whole_page ? 'whole' : 'article';
    const part = { pages: args.pages, sheet: args.sheet, page: args.page, member: args.member };
    const reuse = start > 0 || listsPlaces;
    const page = await pages.open(
      { url: parseUrl(args.url), askedBy: 'model', view, encoding, links, part, reuse },
      ctx,
    );

    if (page.kind === 'image') return { content: imageBlocks(page) };
    if (!listsPlaces) {
      const from = startAtFragment(page, start);
      const slice = (left: Budget) => sliceText(page, from.start, maxLength, left);
      return { content: await withNotes(from.page, ctx.budget, slice) };
    }
    const places = await workers.run('locate', { text: page.text, syntax: page.syntax, phrase, start }, ctx);
    return {
      content: await withNotes(page, ctx.budget, (left) => placesText(page, places, maxLength, left)),
    };
  },
);
