// DrawingML: the shapes, text boxes, pictures and tables of slides, and of drawings in sheets and Word files.
import {
  BOLD,
  bulletOf,
  HIDDEN,
  heading,
  ITALIC,
  inFont,
  joinBlocks,
  joinSpans,
  LOWERED,
  linkTo,
  listItem,
  marked,
  marksOf,
  picture,
  RAISED,
  type Span,
  STRUCK,
} from '../marks.ts';
import { numeral } from '../numerals.ts';
import { table } from '../table.ts';
import { childOf, childrenOf, elementsIn, findAll, isTrue, textIn, type XmlElement } from '../xml.ts';
import { equationText } from './equation.ts';

/** What the ids in one part stand for: a link's URL, a picture's name in the file, or a chart's Markdown. */
export type Targets = Map<string | undefined, string>;

export interface Canvas {
  targets: Targets;
  /** Word puts its own kind of paragraphs into a shape. */
  wordText?: (content: XmlElement) => string;
  /** Slides say in their layout whether a placeholder has bullets. Here a body has, except in speaker notes. */
  hasBullets?: boolean;
}

/** Where a part has a newer and an older form of one thing, the first that shows anything. */
export function eitherForm<Shown extends { length: number }>(
  forms: XmlElement,
  show: (form: XmlElement) => Shown[],
): Shown[] {
  for (const form of elementsIn(forms)) {
    const shown = show(form).filter(({ length }) => length !== 0);
    if (shown.length > 0) return shown;
  }
  return [];
}

/** The blocks of all that is drawn in `node`. */
export function shapesIn(node: XmlElement, canvas: Canvas, description = ''): string[] {
  const { name, attributes } = node;
  const { targets } = canvas;
  const own = childOf(node, 'docPr') ?? childOf(elementsIn(node)[0], 'cNvPr') ?? childOf(node, 'cNvPr');
  const described = own?.attributes.descr || own?.attributes.title || attributes.alt || description;
  const inner = (parent = node) => elementsIn(parent).flatMap((child) => shapesIn(child, canvas, described));
  const shown = (): string[] => {
    switch (name) {
      case 'AlternateContent':
        return eitherForm(node, inner);
      case 'blip':
      case 'imagedata':
        return [
          picture(
            described || attributes[':title'],
            targets.get(attributes[':embed'] ?? attributes[':link'] ?? attributes[':id']),
          ),
        ];
      case 'chart':
      case 'OLEObject':
      case 'oleObj':
        return [targets.get(attributes[':id']) ?? ''];
      case 'relIds':
        return [targets.get(attributes[':dm']) ?? ''];
      case 'contentPart':
        return ['[Handwriting, which cannot be shown]'];
      case 'textpath':
        return [attributes.string ?? ''];
      case 'txbxContent':
        return [canvas.wordText?.(node) ?? ''];
      case 'txBody':
        return paragraphsIn(node, canvas);
      case 'tbl':
        return [
          table(
            childrenOf(node, 'tr').map((row) => childrenOf(row, 'tc').map((cell) => inner(cell).join('\n'))),
          ),
        ];
      case 'sp':
        return placeholderText(node, canvas) ?? inner();
      default:
        return inner();
    }
  };
  const url = targets.get(childOf(own, 'hlinkClick')?.attributes[':id']);
  const blocks = [...shown(), ...(url?.includes(':') ? [`<${url}>`] : [])];
  return isTrue(own?.attributes.hidden) ? [marked(joinBlocks(blocks), HIDDEN)] : blocks;
}

function placeholderText(shape: XmlElement, canvas: Canvas): string[] | undefined {
  const [placeholder, body] = [childOf(shape, 'nvSpPr', 'nvPr', 'ph'), childOf(shape, 'txBody')];
  if (!placeholder || !body) return undefined;
  const type = placeholder.attributes.type ?? 'body';
  const blocks = paragraphsIn(body, canvas, canvas.hasBullets && (type === 'body' || type === 'obj'));
  const text = blocks.join(' ').trim();
  if (type === 'sldNum' || !text) return [];
  if (type === 'title' || type === 'ctrTitle') return [heading(3, text)];
  return ['ftr', 'hdr', 'dt'].includes(type) ? [`Footer: ${text}`] : blocks;
}

function spansOf(run: XmlElement, canvas: Canvas): Span[] {
  if (run.name === 'br') return [{ text: '\n', marks: [] }];
  if (run.name === 'oMath') return [{ text: `$${equationText(run)}$`, marks: [] }];
  if (run.name === 'AlternateContent')
    return elementsIn(run)
      .slice(0, 1)
      .flatMap((form) => spansOf(form, canvas));
  const text = childOf(run, 't');
  if (!text) return elementsIn(run).flatMap((child) => spansOf(child, canvas));
  const properties = childOf(run, 'rPr');
  const { b, i, strike = 'noStrike', baseline } = properties?.attributes ?? {};
  const url = canvas.targets.get(childOf(properties, 'hlinkClick')?.attributes[':id']);
  const shift = Number.parseFloat(baseline ?? '0');
  const fontOf = (script: string) => childOf(properties, script)?.attributes.typeface;
  const letters = textIn(text).replaceAll(/[\uf020-\uf0ff]/g, (symbol) => inFont(fontOf('sym'), symbol));
  const marks = marksOf(
    url?.includes(':') && linkTo(url),
    strike !== 'noStrike' && STRUCK,
    isTrue(b) && BOLD,
    isTrue(i) && ITALIC,
    shift > 0 && RAISED,
    shift < 0 && LOWERED,
  );
  return [{ text: inFont(fontOf('latin'), letters), marks }];
}

/** `type` is such as `arabicPeriod` or `alphaLcParenBoth`. */
function numberLabel(number: number, type: string): string {
  const kind = type.startsWith('alpha') ? 'Letter' : type.startsWith('roman') ? 'Roman' : 'Decimal';
  const text = numeral(number, (type.includes('Uc') ? 'upper' : 'lower') + kind);
  if (type.endsWith('ParenBoth')) return `(${text})`;
  return text + (type.endsWith('ParenR') ? ')' : type.endsWith('Period') ? '.' : '');
}

/** A list is flat paragraphs with a level each. Its numbers run on while the kind of number stays the same. */
export function paragraphsIn(body: XmlElement, canvas: Canvas, hasBullets = false): string[] {
  const runs: { kind: string; number: number }[] = [];
  return childrenOf(body, 'p').flatMap((paragraph) => {
    const text = joinSpans(spansOf(paragraph, canvas)).trim();
    if (!text) return [];
    const properties = childOf(paragraph, 'pPr');
    const level = Math.min(Number(properties?.attributes.lvl) || 0, 8);
    const inherited = childOf(body, 'lstStyle', `lvl${level + 1}pPr`);
    const bullet = [properties, inherited]
      .flatMap((it) => (it ? elementsIn(it) : []))
      .find(({ name }) => /^bu(None|Char|AutoNum|Blip)$/.test(name));
    const { type, startAt = '1', char = '' } = bullet?.attributes ?? {};
    const [kind, before] = [`${type} ${startAt}`, runs[level]];
    const number = before?.kind === kind ? before.number + 1 : Number(startAt);
    runs.length = level;
    runs.push({ kind, number });
    if (bullet ? bullet.name === 'buNone' : !hasBullets) return text;
    const font = childOf(properties, 'buFont')?.attributes.typeface;
    return listItem(level, type ? numberLabel(number, type) : bulletOf(inFont(font, char)), text);
  });
}

/** SmartArt, as the outline from which it is drawn. */
export function diagramText(data: XmlElement): string {
  const links = findAll(data, 'cxn')
    .map(({ attributes }) => attributes)
    .filter(({ type = 'parOf' }) => type === 'parOf');
  const points = new Map(findAll(data, 'pt').map((point) => [point.attributes.modelId, point]));
  const lines = ['[Diagram]'];
  const visit = (id: string | undefined, level: number): void => {
    const body = childOf(points.get(id), 't');
    if (!points.delete(id)) return;
    const text = body ? paragraphsIn(body, { targets: new Map() }).join(' ') : '';
    if (text) lines.push(listItem(level, '-', text));
    const below = links
      .filter(({ srcId }) => srcId === id)
      .sort((a, b) => Number(a.srcOrd) - Number(b.srcOrd));
    for (const { destId } of below) visit(destId, text ? level + 1 : level);
  };
  for (const id of points.keys()) visit(id, 0);
  return joinBlocks(lines);
}
