import { edgeKey, type Scene } from '../scene.ts';
import { detailsOf } from './details.ts';
import { button, element, swatch } from './dom.ts';
import { Drawing } from './drawing.ts';
import { listOf } from './list.ts';
import type { Memory } from './memory.ts';
import { Palette } from './palette.ts';

const TYPING_PAUSE_MS = 250;

/** Past this, expanding starts a new picture around the entity. */
const MAX_EXPANDED_NODES = 1000;

const EMPTY = [
  'Nothing is remembered yet',
  'Tell your assistant something to remember, such as who you work with, and it will show here.',
];
const NO_MATCH = ['Nothing found', 'Try other words, or clear the search to see the whole graph.'];

/** The page: a search box, the graph or its list, and the chosen entity's details. */
export class Viewer {
  readonly #search = element('input', {
    type: 'search',
    placeholder: 'Search names and facts',
    'aria-label': 'Search',
  });
  readonly #toggle = button(
    {},
    () => this.#setView(this.#main.dataset.view === 'list' ? 'graph' : 'list'),
    'Show list',
  );
  readonly #caption = element('p', { class: 'quiet', role: 'status' }, 'Loading…');
  readonly #problem = element('p', { class: 'problem', role: 'alert' });
  readonly #canvas = element('div', {
    class: 'graph',
    role: 'img',
    'aria-label': 'The graph. The list shows the same entities.',
  });
  readonly #list = element('div', { class: 'list' });
  readonly #empty = element('div', { class: 'empty' });
  readonly #details = element('aside', { 'aria-label': 'Details' });
  readonly #legend = element('ul', { class: 'legend', 'aria-label': 'Types' });
  readonly #main = element(
    'main',
    { 'data-view': 'graph' },
    this.#canvas,
    this.#list,
    this.#empty,
    this.#details,
  );
  readonly #palette = new Palette();
  readonly #drawing: Drawing;
  #memory: Memory | undefined;
  #scene: Scene | undefined;
  #selected: string | undefined;
  #latestRequest = 0;

  constructor(root: HTMLElement) {
    root.append(
      element('header', {}, this.#search, this.#toggle),
      this.#caption,
      this.#problem,
      this.#main,
      this.#legend,
    );
    this.#drawing = new Drawing(this.#canvas, (name) => this.#select(name));
    let typing: ReturnType<typeof setTimeout> | undefined;
    this.#search.addEventListener('input', () => {
      clearTimeout(typing);
      typing = setTimeout(
        () => this.#load((memory) => memory.scene({ query: this.#search.value })),
        TYPING_PAUSE_MS,
      );
    });
    this.#details.addEventListener('keydown', ({ key }) => key === 'Escape' && this.#select(undefined));
  }

  open(memory: Memory, firstScene: () => Promise<Scene>): void {
    this.#memory = memory;
    this.#load(firstScene);
  }

  setTheme(theme: 'light' | 'dark'): void {
    document.documentElement.dataset.theme = theme;
    this.#drawing.restyle();
  }

  report(error: unknown): void {
    this.#problem.textContent = error instanceof Error ? error.message : String(error);
    if (!this.#scene) this.#caption.textContent = '';
  }

  #attempt(work: () => Promise<void>): void {
    this.#problem.textContent = '';
    work().catch((error) => this.report(error));
  }

  #load(fetchScene: (memory: Memory) => Promise<Scene>, { isExpansion = false } = {}): void {
    const request = ++this.#latestRequest;
    this.#attempt(async () => {
      const scene = this.#memory && (await fetchScene(this.#memory));
      // An answer to an earlier search may come after that to a later one.
      if (scene && request === this.#latestRequest)
        this.#show(isExpansion ? merge(this.#scene, scene) : scene, isExpansion);
    });
  }

  #show(scene: Scene, isExpansion: boolean): void {
    this.#scene = scene;
    const [title, advice] = scene.totalEntities === 0 ? EMPTY : NO_MATCH;
    this.#main.classList.toggle('is-empty', scene.nodes.length === 0);
    this.#empty.replaceChildren(element('h2', {}, title), element('p', { class: 'quiet' }, advice));
    const legend = this.#palette.learn(scene.nodes);
    this.#legend.replaceChildren(...legend.map(([type, colour]) => element('li', {}, swatch(colour), type)));
    this.#list.replaceChildren(listOf(scene.nodes, this.#palette, (name) => this.#select(name)));
    this.#caption.textContent = scene.caption;
    this.#drawing.draw(scene, this.#palette, isExpansion);
    this.#select(isExpansion ? this.#selected : undefined);
  }

  #select(name: string | undefined): void {
    const node = this.#scene?.nodes.find((candidate) => candidate.name === name);
    const hadFocus = this.#details.contains(document.activeElement);
    const previous = this.#scene?.nodes.findIndex((candidate) => candidate.name === this.#selected);
    this.#selected = node?.name;
    this.#drawing.highlight(node?.name);
    if (!node || !this.#scene || !this.#memory) {
      this.#details.replaceChildren();
      if (hadFocus) this.#list.querySelector<HTMLElement>(`[data-index="${previous}"]`)?.focus();
      return;
    }
    const edges = this.#scene.edges.filter(({ from, to }) => from === node.name || to === node.name);
    const { content, heading } = detailsOf(
      node,
      this.#palette.colourOf(node.entityType),
      edges,
      this.#memory,
      {
        select: (other) => this.#select(other),
        expand: () => this.#load((memory) => memory.scene({ names: [node.name] }), { isExpansion: true }),
        close: () => this.#select(undefined),
        attempt: (work) => this.#attempt(work),
      },
    );
    this.#details.replaceChildren(...content);
    heading.focus();
  }

  #setView(view: 'graph' | 'list'): void {
    this.#main.dataset.view = view;
    this.#toggle.textContent = view === 'list' ? 'Show graph' : 'Show list';
  }
}

function merge(shown: Scene | undefined, added: Scene): Scene {
  if (!shown || shown.nodes.length + added.nodes.length > MAX_EXPANDED_NODES) return added;
  const nodes = [...new Map([...shown.nodes, ...added.nodes].map((node) => [node.name, node])).values()];
  const edges = [...new Map([...shown.edges, ...added.edges].map((edge) => [edgeKey(edge), edge])).values()];
  const caption = `Showing ${nodes.length} of ${added.totalEntities.toLocaleString('en')} entities.`;
  return { ...added, nodes, edges, caption };
}
