import cytoscape from 'cytoscape';
import type { Scene } from '../scene.ts';
import { layOut, type Point } from './layout.ts';
import type { Palette } from './palette.ts';

const MAX_LABEL_LENGTH = 32;
const MAX_FIT_ZOOM = 1.25;

/** Zoomed far out, labels would be a blur. Only this many of the best-connected keep theirs. */
const LANDMARKS = 12;
const LABEL_ZOOM = 0.6;

const label = (text: string): string =>
  text.length > MAX_LABEL_LENGTH ? `${text.slice(0, MAX_LABEL_LENGTH - 1)}…` : text;

/** The graph on a canvas. */
export class Drawing {
  readonly #graph: cytoscape.Core;
  readonly #container: HTMLElement;
  #names: string[] = [];
  #hasBeenMoved = false;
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
    this.#graph.on('zoom', () => this.#scaleLabels());
    this.#graph.on('scrollzoom pinchzoom dragpan', () => {
      this.#hasBeenMoved = true;
    });
    new ResizeObserver(() => this.#onResize()).observe(container);
  }

  draw({ nodes, edges }: Pick<Scene, 'nodes' | 'edges'>, palette: Palette, keepPlaces: boolean): void {
    const known = new Map<string, Point>();
    if (keepPlaces) for (const node of this.#graph.nodes()) known.set(node.data('name'), node.position());
    this.#names = nodes.map(({ name }) => name);
    const places = layOut(this.#names, edges, known);
    // Ids are numbers, since a name could be read as a selector.
    const ids = new Map(this.#names.map((name, index) => [name, `n${index}`]));
    const landmarks = new Set(nodes.toSorted((a, b) => b.relations - a.relations).slice(0, LANDMARKS));
    this.#graph.elements().remove();
    // They start without labels, so that none is measured only to be hidden.
    this.#graph.add([
      ...nodes.map((node) => ({
        position: places.get(node.name),
        classes: landmarks.has(node) ? 'far landmark' : 'far',
        data: {
          id: ids.get(node.name),
          name: node.name,
          label: label(node.name),
          colour: palette.colourOf(node.entityType),
          size: Math.min(20 + 5 * Math.sqrt(node.relations), 64),
        },
      })),
      ...edges.map(({ from, to, relationType }) => ({
        classes: 'far',
        data: { source: ids.get(from), target: ids.get(to), label: label(relationType) },
      })),
    ]);
    this.#hasBeenMoved = false;
    this.#fit();
  }

  highlight(name: string | undefined): void {
    this.#graph.elements().removeClass('chosen near');
    const node = this.#graph.getElementById(`n${name === undefined ? -1 : this.#names.indexOf(name)}`);
    node.addClass('chosen').connectedEdges().addClass('near');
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
          'font-size': 13,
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
      { selector: '.far', style: { label: '' } },
      { selector: 'edge.far', style: { width: 3 } },
      {
        selector: 'node.far.landmark, node.far.chosen',
        style: {
          label: 'data(label)',
          'z-index': 2,
          'font-size': () => 12 / this.#graph.zoom(),
          'text-outline-width': () => 2 / this.#graph.zoom(),
        },
      },
      { selector: '.chosen', style: { 'border-width': 4, 'border-color': colour('--text') } },
      { selector: '.near', style: { ...lines('--accent'), width: 3 } },
      { selector: 'edge.far.near', style: { width: 6 } },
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

  #scaleLabels(): void {
    this.#graph.elements().toggleClass('far', this.#graph.zoom() < LABEL_ZOOM);
    this.#graph.nodes('.landmark, .chosen').flashClass('rescaled', 0);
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
