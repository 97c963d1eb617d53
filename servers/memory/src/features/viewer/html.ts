import { readFile } from 'node:fs/promises';

/** The page may run its own script and style, and load nothing at all. */
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

export const SNAPSHOT_TAG = '<script type="application/json" id="snapshot">';

/** The viewer as one file: an MCP App, or with `snapshotJson` a page that holds its own graph. */
export async function viewerHtml(snapshotJson?: string): Promise<string> {
  const script = await readFile(new URL('./viewer.page.js', import.meta.url), 'utf8');
  // With no "<" left in it, nothing that a user stored can end the element.
  const snapshot = snapshotJson?.replaceAll('<', '\\u003c');
  return [
    '<!doctype html><html lang="en"><meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="${POLICY}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1"><title>Memory graph</title><body>',
    snapshot === undefined ? '' : `${SNAPSHOT_TAG}${snapshot}</script>`,
    `<script>${script.replaceAll('<!--', '\\x3C!--')}</script></body></html>`,
  ].join('\n');
}
