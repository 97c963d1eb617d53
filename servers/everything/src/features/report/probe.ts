import { digest } from '../../domain/messages.ts';
import { Recent } from '../../domain/recent.ts';

export const FORMS = ['text', 'structured', 'image', 'link'] as const;

type Form = (typeof FORMS)[number];
type LongForm = 'text' | 'structured';

interface Shape {
  length: number;
  lineLength: number;
  forms: Form[];
}

const FORM_NAMES = {
  text: 'the text',
  structured: 'the structured content',
  image: 'the image',
  link: 'the resource link',
};

/** Few enough for a model to copy. With the default length there is one in every 1,000 characters. */
const MAX_INTERVALS = 58;
const MIN_INTERVAL = 100;
const MARKER_LENGTH = 6;

/** The markers of one probe, and what it means that some were seen. None can be guessed from another. */
export class Probe {
  readonly markers: Partial<Record<Form, string>>;
  readonly #shape: Shape;
  /** For each form, the markers along its long text, each with the place where it stands. */
  readonly #trails: Record<LongForm, { at: number; marker: string }[]>;
  readonly #all = new Set<string>();

  constructor(seed: string, shape: Shape) {
    const mark = (): string => {
      for (let tries = 0; ; tries++) {
        const marker = String(
          100_000 + (Buffer.from(digest(seed, this.#all.size, tries), 'base64').readUInt32BE() % 900_000),
        );
        if (this.#all.has(marker)) continue;
        this.#all.add(marker);
        return marker;
      }
    };
    const { length, forms } = shape;
    const intervals = Math.min(MAX_INTERVALS, Math.floor(length / MIN_INTERVAL));
    const trail = (form: Form) =>
      Array.from({ length: intervals > 0 && forms.includes(form) ? intervals + 1 : 0 }, (_, index) => ({
        at: Math.round((index * length) / intervals),
        marker: mark(),
      }));
    this.#shape = shape;
    this.markers = Object.fromEntries(
      FORMS.filter((form) => forms.includes(form)).map((form) => [form, mark()]),
    );
    this.#trails = { text: trail('text'), structured: trail('structured') };
  }

  longText(form: LongForm): string {
    const { length, lineLength } = this.#shape;
    const text = Buffer.alloc(length, `${''.padEnd(lineLength - 1, 'and so on ')}\n`);
    for (const { at, marker } of this.#trails[form])
      text.write(` ${marker} `, Math.min(at, length - MARKER_LENGTH - 2));
    return text.toString();
  }

  read(seen: ReadonlySet<string>) {
    const trailOf = (form: Form) => (form === 'text' || form === 'structured' ? this.#trails[form] : []);
    const isShown = (form: Form): boolean =>
      seen.has(this.markers[form] ?? '') || trailOf(form).some(({ marker }) => seen.has(marker));
    const sent = Object.keys(this.markers) as Form[];
    const [shown, hidden] = [sent.filter(isShown), sent.filter((form) => !isShown(form))];
    const cuts = shown.flatMap((form) => gapsIn(trailOf(form), seen).map((gap) => ({ form, ...gap })));

    const names = (forms: Form[]): string => forms.map((form) => FORM_NAMES[form]).join(', ');
    const { length, lineLength } = this.#shape;
    const sentences = [
      `The model is shown ${names(shown) || 'nothing'}.`,
      hidden.length > 0 && `It is not shown ${names(hidden)}.`,
      ...cuts.map(({ form, from, to }) => {
        const end = to === length ? 'the end' : `character ${to}`;
        return `The host cuts ${FORM_NAMES[form]} between character ${from} (line ${Math.floor(from / lineLength) + 1}) and ${end}.`;
      }),
      cuts.length === 0 &&
        shown.some((form) => trailOf(form).length > 0) &&
        `Nothing is cut from ${length} characters.`,
      shown.includes('structured') &&
        hidden.includes('image') &&
        'Structured content can hide an image: probe again with the forms text and image.',
      cuts.length === 0 &&
        length > 0 &&
        (shown.includes('image') || shown.includes('link')) &&
        'Some hosts cut only a result that is all text: probe again with the forms text and structured.',
    ];
    const unknownMarkers = [...seen].filter((marker) => !this.#all.has(marker));
    return { summary: sentences.filter(Boolean).join(' '), shown, hidden, cuts, unknownMarkers };
  }
}

/** Each run of missing markers, from the last one seen before it to the first one after. */
function gapsIn(trail: { at: number; marker: string }[], seen: ReadonlySet<string>) {
  const gaps: { from: number; to: number }[] = [];
  for (const [index, { at, marker }] of trail.entries()) {
    if (seen.has(marker)) continue;
    const before = trail[index - 1];
    const open = before && !seen.has(before.marker) ? gaps.pop() : undefined;
    gaps.push({ from: open?.from ?? before?.at ?? 0, to: trail[index + 1]?.at ?? at });
  }
  return gaps;
}

/** A client's latest probes, by id. */
export class Probes extends Recent<string, Probe> {
  constructor() {
    super(20);
  }
}
