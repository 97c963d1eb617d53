import { html, serve } from './site.ts';

export async function tour() {
  const { origin: url } = await serve({
    '/': html('<title>Tides</title><h2>Spring</h2><p>High water at noon.'),
  });
  return {
    args: ['--allow-host', '127.0.0.1'],
    calls: [
      ['fetch', { url }],
      ['fetch', { url, outline: true }],
      ['fetch', { url, find: 'high water' }],
      ['fetch', { url, raw: true, start_index: 7, max_length: 5 }],
    ],
  };
}
