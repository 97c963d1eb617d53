import { edgeKey, type Scene, type SceneRequest } from '../scene.ts';
import { needlesOf } from '../search.ts';
import { Changes } from './changes.ts';
import { detailsOf } from './details.ts';
import { action, button, element, swatch } from './dom.ts';
import { Drawing } from './drawing.ts';
import { listOf } from './list.ts';
import type { Memory } from './memory.ts';
import { Palette } from './palette.ts';
import { Panel } from './panel.ts';

const NARROW_PX = 560;
const ZOOM_STEP = 1.4;
const TYPING_PAUSE_MS = 250;
/** MCP Apps has no subscriptions, so the page asks. */
const POLL_MS = 2000;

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
    dir: 'auto',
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
  readonly #zoom = element(
    'div',
    { class: 'zoom' },
    button({ 'aria-label': 'Zoom in' }, () => this.#drawing.zoomBy(ZOOM_STEP), '+'),
    button({ 'aria-label': 'Zoom out' }, () => this.#drawing.zoomBy(1 / ZOOM_STEP), '−'),
    button({}, () => this.#drawing.fit(), 'Fit'),
  );
  readonly #news = element('p', { class: 'quiet news', 'aria-live': 'polite' });
  readonly #changes = new Changes({
    follow: (name, becomes) => this.#follow(name, becomes),
    refresh: () => this.#refresh(),
    report: (error) => this.report(error),
    refocus: () => (this.#panel.focusTarget() ?? this.#search).focus(),
  });
  readonly #list = element('div', { class: 'list' });
  readonly #empty = element('div', { class: 'empty' });
  readonly #panel = new Panel(() => this.#select(undefined));
  readonly #legend = element('ul', { class: 'legend', 'aria-label': 'Types' });
  readonly #main = element(
    'main',
    { 'data-view': 'graph' },
    this.#canvas,
    this.#zoom,
    this.#list,
    this.#empty,
    this.#panel.root,
  );
  readonly #palette = new Palette();
  readonly #drawing: Drawing;
  #memory: Memory | undefined;
  #scene: Scene | undefined;
  #selected: string | undefined;
  /** What the picture was opened with, then each expansion. */
  #requests: SceneRequest[] = [];
  #latestRequest = 0;
  #latestDetails = 0;

  constructor(root: HTMLElement) {
    root.append(
      element('header', {}, this.#search, this.#toggle),
      this.#caption,
      this.#problem,
      this.#news,
      this.#main,
      element('footer', { class: 'row' }, this.#legend, this.#changes.outcome),
    );
    if (innerWidth > 0 && innerWidth <= NARROW_PX) this.#setView('list');
    this.#drawing = new Drawing(this.#canvas, (name) => this.#select(name));
    let typing: ReturnType<typeof setTimeout> | undefined;
    this.#search.addEventListener('input', () => {
      clearTimeout(typing);
      typing = setTimeout(() => this.#start({ query: this.#search.value }), TYPING_PAUSE_MS);
    });
    for (const part of [this.#panel.root, this.#changes.outcome])
      part.addEventListener('keydown', ({ key }) => key === 'Escape' && this.#select(undefined));
    void this.#followNews();
  }

  /** `shown` may be days old, when a host shows a chat again, so it only stands in until the server answers. */
  open(memory: Memory, request: SceneRequest, shown?: Scene): void {
    this.#memory = memory;
    this.#search.value = request.query ?? '';
    this.#requests = [request];
    if (shown) this.#show(shown, false);
    void this.#refresh();
  }

  setTheme(theme: 'light' | 'dark'): void {
    document.documentElement.dataset.theme = theme;
    this.#drawing.restyle();
  }

  report(error: unknown): void {
    this.#problem.textContent = error instanceof Error ? error.message : String(error);
    if (!this.#scene) this.#caption.textContent = '';
  }

  /** Reloads when someone else has changed the memory, while the page is in sight. */
  async #followNews(): Promise<void> {
    for (;;) {
      await new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), POLL_MS));
      const request = this.#latestRequest;
      try {
        const news = !this.#changes.isBusy && (await this.#memory?.news?.());
        if (!news || this.#changes.isBusy || request !== this.#latestRequest) continue;
        await this.#refresh();
        this.#news.textContent = `The memory changed: ${news}.`;
      } catch {
        // The host may have asked the user, who said no, so it is not asked again until the page is used.
        await new Promise((resolve) => addEventListener('focusin', resolve, { once: true }));
      }
    }
  }

  #start(request: SceneRequest): void {
    this.#requests = [request];
    this.#select(undefined);
    void this.#refresh({ keepPlaces: false });
  }

  /** Fetches the picture and the panel again. Never rejects. */
  async #refresh({ keepPlaces = true } = {}): Promise<void> {
    const [memory, request] = [this.#memory, ++this.#latestRequest];
    if (!memory) return;
    this.#problem.replaceChildren();
    this.#news.replaceChildren();
    try {
      const scenes = await Promise.all(this.#requests.map((each) => memory.scene(each)));
      // An answer to an earlier search may come after that to a later one.
      if (request !== this.#latestRequest) return;
      this.#show(scenes.reduce(merge), keepPlaces);
    } catch (error) {
      if (request !== this.#latestRequest) return;
      this.report(error);
      this.#problem.append(
        ' ',
        action({}, () => this.#refresh({ keepPlaces }), 'Try again'),
      );
    }
    await this.#loadDetails();
  }

  #show(scene: Scene, keepPlaces: boolean): void {
    const drawn = (each: Scene | undefined): string => JSON.stringify([each?.nodes, each?.edges]);
    const isUnchanged = keepPlaces && drawn(scene) === drawn(this.#scene);
    this.#scene = scene;
    this.#caption.textContent = scene.caption;
    if (isUnchanged) return;
    const [title, advice] = scene.totalEntities === 0 ? EMPTY : NO_MATCH;
    this.#main.classList.toggle('is-empty', scene.nodes.length === 0);
    this.#empty.replaceChildren(element('h2', {}, title), element('p', { class: 'quiet' }, advice));
    const legend = this.#palette.learn(scene.nodes);
    this.#legend.replaceChildren(
      ...legend.map(([type, colour]) => element('li', {}, swatch(colour), element('bdi', {}, type))),
    );
    const focused = this.#list.querySelector<HTMLElement>(':focus')?.dataset.index;
    this.#list.replaceChildren(
      listOf(scene.nodes, this.#palette, this.#needles(), (name) => this.#select(name)),
    );
    this.#list.querySelector<HTMLElement>(`[data-index="${focused}"]`)?.focus();
    this.#drawing.draw(scene, this.#palette, keepPlaces);
    this.#drawing.highlight(this.#selected);
  }

  #needles(): string[] {
    return needlesOf(this.#requests[0]?.query ?? '');
  }

  #select(name: string | undefined): void {
    const hadFocus = [this.#panel.root, this.#changes.outcome].some((part) =>
      part.contains(document.activeElement),
    );
    const previous = this.#scene?.nodes.findIndex((candidate) => candidate.name === this.#selected);
    this.#selected = name;
    this.#drawing.highlight(name);
    if (name === undefined) {
      this.#panel.root.replaceChildren();
      if (hadFocus) this.#list.querySelector<HTMLElement>(`[data-index="${previous}"]`)?.focus();
      return;
    }
    this.#panel.fill(name, this.#needles(), [element('p', { class: 'quiet' }, 'Loading…')], true);
    void this.#loadDetails();
  }

  /** Never rejects. */
  async #loadDetails(): Promise<void> {
    const [memory, name, request] = [this.#memory, this.#selected, ++this.#latestDetails];
    if (!memory || name === undefined) return;
    const body = await memory.entity(name).then(
      (entity) => {
        if (request !== this.#latestDetails) return [];
        if (!entity) return [element('p', { class: 'quiet' }, 'The memory has no entity of this name.')];
        const drawn = this.#scene?.edges.filter(({ from, to }) => from === name || to === name).length ?? 0;
        const expand = (): void => {
          this.#requests.push({ names: [name] });
          void this.#refresh();
        };
        return detailsOf(entity, {
          ...this.#panel.swapFacts(name, entity.facts),
          colour: this.#palette.colourOf(entity.entityType),
          needles: this.#needles(),
          corrections: memory.corrections,
          select: (other) => this.#select(other),
          expand: entity.relations.length > drawn ? expand : undefined,
          change: (change) => this.#changes.make(name, change),
        });
      },
      (error) => [
        element('p', { class: 'problem' }, `Could not be loaded: ${error.message}`),
        action({}, () => this.#select(name), 'Try again'),
      ],
    );
    if (request === this.#latestDetails && name === this.#selected)
      this.#panel.fill(name, this.#needles(), body);
  }

  /** Keeps the panel and the picture on an entity that was renamed, removed or put back. */
  #follow(name: string | null, becomes: string | null): void {
    if (name === becomes) return;
    if (becomes === null) {
      if (this.#selected === name) this.#select(undefined);
      return;
    }
    if (name === null || this.#selected === name) this.#selected = becomes;
    if (name === null) return;
    this.#drawing.rename(name, becomes);
    this.#panel.rename(name, becomes);
    for (const request of this.#requests)
      request.names &&= request.names.map((each) => (each === name ? becomes : each));
  }

  #setView(view: 'graph' | 'list'): void {
    this.#main.dataset.view = view;
    this.#toggle.textContent = view === 'list' ? 'Show graph' : 'Show list';
  }
}

function merge(shown: Scene, added: Scene): Scene {
  if (shown.nodes.length + added.nodes.length > MAX_EXPANDED_NODES) return added;
  const nodes = [
    ...new Map([...shown.nodes, ...added.nodes, ...shown.nodes].map((node) => [node.name, node])).values(),
  ];
  const edges = [...new Map([...shown.edges, ...added.edges].map((edge) => [edgeKey(edge), edge])).values()];
  const caption = `Showing ${nodes.length} of ${added.totalEntities.toLocaleString('en')} entities.`;
  return { ...added, nodes, edges, caption };
}
