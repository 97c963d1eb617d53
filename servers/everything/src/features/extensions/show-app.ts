import { defineResource, defineTool, READS, textBlock } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { APP_HTML } from './app-page.ts';

export const appPage = defineResource(
  'ui://everything/app.html',
  {
    name: 'app',
    title: 'A minimal MCP App',
    description: 'The page of show-app.',
    mimeType: 'text/html;profile=mcp-app',
  },
  () => ({ text: APP_HTML }),
);

export const showApp = defineTool(
  'show-app',
  {
    title: 'Show an MCP App',
    description:
      "Opens a minimal MCP App, which shows the host's theme, this call's input and result, and calls echo.",
    inputSchema: z.object({ message: z.string().max(1000).default('Hello') }),
    annotations: READS,
    listing: { _meta: { ui: { resourceUri: appPage.uri }, 'ui/resourceUri': appPage.uri } },
  },
  ({ message }) => ({ content: [textBlock(`The app shows: ${message}`)] }),
);
