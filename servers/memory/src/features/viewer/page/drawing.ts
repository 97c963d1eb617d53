import cytoscape from 'cytoscape';
import type { Scene } from '../scene.ts';
import { labelWidth, layOut, type Point, SMALL_GRAPH, spaceLabels } from './layout.ts';
import type { Palette } from './palette.ts';

const MAX_LABEL_LENGTH = 32;
const MAX_FIT_ZOOM = 1.25;

/** Zoomed out, labels stop shrinking at the smallest size, and those that would overlap are left out. */
const FONT_PX = { usual: 13, smallest: 9.5 };
const MAX_LABELS = { near: 120, far: 24 };
/** Relations are labelled from this zoom, which is higher where there are many. */
const EDGE_LABEL_ZOOM = { few: 0.6, many: 1.4 };
const FEW_EDGES = 25;

const label = (text: string): string =>
  text.length > MAX_LABEL_LENGTH ? `${text.slice(0, MAX_LABEL_LENGTH - 1)}…` : text;

/** The graph on a canvas. */
export class Drawing {
  readonly #graph: cytoscape.Core;
  readonly #container: HTMLElement;
  #names: string[] = [];
  /** Also of nodes that are gone, so that one which is put back returns to its place. */
  readonly #places = new Map<string, Point>();
  #hasBeenMoved = false;
  #frame = 0;
  #fittedSize = '';

  constructor(container: HTMLElement, onSelect: (name: string) => void) {
    this.#container = container;
    this.#graph = cytoscape({
      container,
      minZoom: 0.05,
      maxZoom: 3,
      boxSelectionEnabled: false,
      autounselectify: true,
    });
    this.#graph.on('tap', 'node', ({ target }) => onSelect(target.data('name')));
    this.#graph.on('viewport dragfree', () => {
      cancelAnimationFrame(this.#frame);
      this.#frame = requestAnimationFrame(() => this.#scaleLabels());
    });
    this.#graph.on('scrollzoom pinchzoom dragpan', () => {
      this.#hasBeenMoved = true;
    });
    new ResizeObserver(() => this.#onResize()).observe(container);
  }

  draw({ nodes, edges }: Pick<Scene, 'nodes' | 'edges'>, palette: Palette, keepPlaces: boolean): void {
    const known = this.#places;
    for (const node of this.#graph.nodes()) known.set(node.data('name'), { ...node.position() });
    if (!keepPlaces) known.clear();
    this.#names = nodes.map(({ name }) => name);
    const isPlaced = this.#names.every((name) => known.has(name));
    const places = isPlaced ? known : layOut(this.#names, edges, known);
    if (!isPlaced && nodes.length <= SMALL_GRAPH) {
      const frame = { width: Math.max(200, innerWidth - 170), height: Math.max(300, innerHeight - 210) };
      spaceLabels(
        [...places].map(([name, place]) => ({ place, label: label(name) })),
        frame,
      );
    }
    // Ids are numbers, since a name could be read as a selector.
    const ids = new Map(this.#names.map((name, index) => [name, `n${index}`]));
    this.#graph.elements().remove();
    // They start without labels, so that none is measured only to be hidden.
    this.#graph.add([
      ...nodes.map((node) => ({
        position: places.get(node.name),
        classes: node.match === undefined ? 'bare' : 'bare match',
        data: {
          id: ids.get(node.name),
          name: node.name,
          label: label(node.name),
          colour: palette.colourOf(node.entityType),
          size: Math.min(20 + 5 * Math.sqrt(node.relations), 64),
        },
      })),
      ...edges.map(({ from, to, relationType }) => ({
        classes: 'bare',
        data: { source: ids.get(from), target: ids.get(to), label: label(relationType) },
      })),
    ]);
    if (isPlaced) this.#scaleLabels();
    else this.fit();
  }

  rename(name: string, newName: string): void {
    this.#graph.getElementById(`n${this.#names.indexOf(name)}`).data('name', newName);
  }

  fit(): void {
    this.#hasBeenMoved = false;
    this.#fit();
  }

  zoomBy(factor: number): void {
    this.#hasBeenMoved = true;
    const renderedPosition = { x: this.#graph.width() / 2, y: this.#graph.height() / 2 };
    this.#graph.zoom({ level: this.#graph.zoom() * factor, renderedPosition });
  }

  highlight(name: string | undefined): void {
    this.#graph.elements().removeClass('chosen near');
    const node = this.#graph.getElementById(`n${name === undefined ? -1 : this.#names.indexOf(name)}`);
    node.addClass('chosen').connectedEdges().addClass('near');
    this.#scaleLabels();
  }

  /** A canvas cannot use the page's colour variables, so they are read again when the theme changes. */
  restyle(): void {
    const colour = (name: string): string => getComputedStyle(this.#container).getPropertyValue(name).trim();
    const text = {
      label: 'data(label)',
      'font-family': 'system-ui, sans-serif',
      'text-outline-color': colour('--page'),
      'text-outline-width': 2,
    };
    const lines = (name: string) => ({ 'line-color': colour(name), 'target-arrow-color': colour(name) });
    this.#graph.style([
      {
        selector: 'node',
        style: {
          ...text,
          width: 'data(size)',
          height: 'data(size)',
          'background-color': 'data(colour)',
          color: colour('--text'),
          'font-size': () => this.#fontSize(),
          'text-outline-width': () => this.#fontSize() / 6,
          'z-index': 2,
          'text-valign': 'bottom',
          'text-margin-y': 4,
        },
      },
      {
        selector: 'edge',
        style: {
          ...text,
          ...lines('--edge'),
          width: 1.5,
          'curve-style': 'bezier',
          'target-arrow-shape': 'triangle',
          color: colour('--quiet'),
          'font-size': 11,
          'text-rotation': 'autorotate',
        },
      },
      { selector: '.bare', style: { label: '', 'z-index': 1 } },
      {
        selector: '.match',
        style: { 'outline-width': 5, 'outline-color': colour('--mark'), 'outline-offset': 2 },
      },
      { selector: '.chosen', style: { 'border-width': 4, 'border-color': colour('--text') } },
      { selector: '.near', style: { ...lines('--accent'), width: 3 } },
    ]);
  }

  #onResize(): void {
    // Opening the details narrows the picture, and must not throw away the place that the user went to.
    if (this.#hasBeenMoved) this.#graph.resize();
    else if (this.#size() !== this.#fittedSize) this.#fit();
  }

  #size(): string {
    return `${this.#container.clientWidth}×${this.#container.clientHeight}`;
  }

  #fontSize(): number {
    return Math.max(FONT_PX.usual, FONT_PX.smallest / this.#graph.zoom());
  }

  /** The chosen entity, then matches, then the best-connected get a label, wherever there is room for one. */
  #scaleLabels(): void {
    const graph = this.#graph;
    const [size, view] = [this.#fontSize(), graph.extent()];
    const weightOf = (node: cytoscape.NodeSingular): number =>
      node.data('size') + (node.hasClass('chosen') ? 2000 : 0) + (node.hasClass('match') ? 1000 : 0);
    const isFar = this.#names.length > SMALL_GRAPH && graph.zoom() < EDGE_LABEL_ZOOM.few;
    const taken: (Point & { width: number })[] = [];
    graph.batch(() => {
      for (const node of graph
        .nodes()
        .toArray()
        .sort((one, other) => weightOf(other) - weightOf(one))) {
        const { x, y: centre } = node.position();
        const y = centre + node.data('size') / 2;
        const width = ((labelWidth(node.data('label')) - 8) * size) / FONT_PX.usual;
        const isInView = x > view.x1 - width && x < view.x2 + width && y > view.y1 - size && centre < view.y2;
        const hasRoom =
          isInView &&
          taken.length < MAX_LABELS[isFar ? 'far' : 'near'] &&
          taken.every(
            (other) =>
              Math.abs(other.x - x) >= (other.width + width) / 2 || Math.abs(other.y - y) >= 1.3 * size,
          );
        if (hasRoom) taken.push({ x, y, width });
        node.toggleClass('bare', !hasRoom);
      }
      const isClose = graph.zoom() >= EDGE_LABEL_ZOOM[graph.edges().length <= FEW_EDGES ? 'few' : 'many'];
      for (const edge of graph.edges()) {
        edge.toggleClass('bare', !isClose && !(edge.hasClass('near') && graph.zoom() >= EDGE_LABEL_ZOOM.few));
      }
      // A change of class makes the library read the font size again.
      graph.nodes().not('.bare').toggleClass('rescaled');
    });
    this.#container.dataset.labels = String(taken.length);
  }

  #fit(): void {
    this.#fittedSize = this.#size();
    if (this.#container.clientWidth === 0) return;
    this.#graph.resize();
    // Measured without labels, which are slow to measure and change size with the zoom.
    const { w, h, x1, y1 } = this.#graph.nodes().boundingBox({ includeLabels: false });
    const [width, height] = [this.#graph.width(), this.#graph.height()];
    const zoom = Math.min((width - Math.min(140, width / 4)) / w, (height - 70) / h, MAX_FIT_ZOOM);
    this.#graph.viewport({
      zoom,
      pan: { x: width / 2 - zoom * (x1 + w / 2), y: height / 2 - zoom * (y1 + h / 2) },
    });
    this.#scaleLabels();
  }
}
