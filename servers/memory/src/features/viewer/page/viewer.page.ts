/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
import { connectToHost } from './hosted.ts';
import { snapshotMemory } from './offline.ts';
import { STYLE } from './style.ts';
import { Viewer } from './viewer.ts';

document.head.append(Object.assign(document.createElement('style'), { textContent: STYLE }));

const viewer = new Viewer(document.body);
const prefersDark = matchMedia('(prefers-color-scheme: dark)');
viewer.setTheme(prefersDark.matches ? 'dark' : 'light');

const snapshot = document.getElementById('snapshot')?.textContent;
if (snapshot) {
  document.documentElement.classList.add('standalone');
  prefersDark.addEventListener('change', ({ matches }) => viewer.setTheme(matches ? 'dark' : 'light'));
  viewer.open(snapshotMemory(JSON.parse(snapshot)), {});
} else {
  connectToHost(viewer);
}
