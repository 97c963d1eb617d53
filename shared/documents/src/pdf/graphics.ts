// What a page has besides text: the rules of its tables, its pictures, and the paths that make up charts.
import {
  areaOf,
  around,
  type Box,
  boxAt,
  clusters,
  heightOf,
  holds,
  middleX,
  middleY,
  widthOf,
} from './geometry.ts';
import { OBJECTS, type Pdfium } from './pdfium.ts';

export interface Rules {
  across: Box[];
  down: Box[];
  /** Those that may strike text out: no part of a picture, a frame or an outlined letter. */
  plain: Box[];
}

interface Shape extends Box {
  kind: 'rule' | 'block' | 'curve';
  isHollow?: boolean;
}

export interface Graphics {
  rules: Rules;
  shapes: Shape[];
  /** Each with the number by which the page's structure refers to it. */
  images: (Box & { id: number })[];
}

const [LINE_TO, MOVE_TO] = [0, 2];
// In points.
const MAX_RULE_WIDTH = 3;
const MIN_DRAWING_SIDE = 50;

export function readGraphics(pdfium: Pdfium, page: number, angle: number): Graphics {
  const shapes: Shape[] = [];
  const plain: Box[] = [];
  const images: Graphics['images'] = [];
  type Place = (point: number[]) => number[];

  function visit(object: number, outer: Place): void {
    const type = pdfium.call('FPDFPageObj_GetType', object);
    if (type !== OBJECTS.path && type !== OBJECTS.image && type !== OBJECTS.group) return;
    const [a = 1, b = 0, c = 0, d = 1, e = 0, f = 0] = pdfium.numbers(
      'float',
      6,
      'FPDFPageObj_GetMatrix',
      [object],
      1,
    );
    const place: Place = ([x = 0, y = 0]) => outer([a * x + c * y + e, b * x + d * y + f]);
    if (type === OBJECTS.path) readPath(object, place);
    else if (type === OBJECTS.image) {
      const box = boxAt(angle, [...place([0, 0]), ...place([1, 1])]);
      // Older TeX draws its rules as images.
      if (isThin(box)) shapes.push({ ...box, kind: 'rule' });
      else images.push({ ...box, id: pdfium.call('FPDFPageObj_GetMarkedContentID', object) });
    } else
      for (let index = 0; index < pdfium.call('FPDFFormObj_CountObjects', object); index++)
        visit(pdfium.call('FPDFFormObj_GetObject', object, index), place);
  }

  function readPath(path: number, place: Place): void {
    const [isFilled, isStroked] = pdfium.numbers('int', 2, 'FPDFPath_GetDrawMode', [path]);
    const parts: { points: Box[]; sides: Box[]; isCurved: boolean }[] = [];
    for (let index = 0, count = pdfium.call('FPDFPath_CountSegments', path); index < count; index++) {
      const segment = pdfium.call('FPDFPath_GetPathSegment', path, index);
      const type = pdfium.call('FPDFPathSegment_GetType', segment);
      const point = boxAt(angle, place(pdfium.numbers('float', 2, 'FPDFPathSegment_GetPoint', [segment])));
      const part = parts.at(-1);
      if (type === MOVE_TO || !part) parts.push({ points: [point], sides: [], isCurved: false });
      else {
        const side = around([part.points.at(-1) as Box, point]);
        if (type === LINE_TO && Math.min(widthOf(side), heightOf(side)) < 1) part.sides.push(side);
        else part.isCurved = true;
        part.points.push(point);
      }
    }
    // A thick line behind text highlights it.
    const [thickness = 0] = isStroked ? pdfium.numbers('float', 1, 'FPDFPageObj_GetStrokeWidth', [path]) : [];
    const pen = boxAt(0, [...place([0, 0]), ...place([0, thickness])]);
    const isPlain =
      widthOf(pen) + heightOf(pen) <= MAX_RULE_WIDTH && parts.every(({ isCurved }) => !isCurved);
    for (const { points, sides, isCurved } of parts) {
      const box = around(points);
      if (isPlain && isThin(box) && widthOf(box) > heightOf(box)) plain.push(box);
      if (isThin(box)) shapes.push({ ...box, kind: 'rule' });
      else if (points.length > 1) {
        shapes.push({ ...box, kind: isCurved ? 'curve' : 'block', isHollow: !isFilled });

        // The straight parts of an outlined letter are no rules, but those of a frame with round corners are.
        const isRule = (side: Box) => isThin(side) && (!isCurved || widthOf(side) + heightOf(side) > 30);
        if (isStroked) for (const side of sides.filter(isRule)) shapes.push({ ...side, kind: 'rule' });
      }
    }
  }

  for (let index = 0, count = pdfium.call('FPDFPage_CountObjects', page); index < count; index++)
    visit(pdfium.call('FPDFPage_GetObject', page, index), (point) => point);
  const rules = shapes.filter(({ kind }) => kind === 'rule');
  const across = joinRules(
    rules.filter((rule) => widthOf(rule) > heightOf(rule)),
    middleY,
    'left',
    'right',
  );
  const down = joinRules(
    rules.filter((rule) => widthOf(rule) <= heightOf(rule)),
    middleX,
    'top',
    'bottom',
  );
  return { rules: { across, down, plain: joinRules(plain, middleY, 'left', 'right') }, shapes, images };
}

function isThin(box: Box): boolean {
  const [short, long] = [Math.min(widthOf(box), heightOf(box)), Math.max(widthOf(box), heightOf(box))];
  return short <= MAX_RULE_WIDTH && long > short * 2.5 && long > 0;
}

/** A table's rule is often drawn cell by cell, or dash by dash. */
function joinRules(rules: Box[], position: (box: Box) => number, start: keyof Box, end: keyof Box): Box[] {
  const joined: Box[] = [];
  for (const rule of rules.sort(
    (a, b) => Math.round(position(a)) - Math.round(position(b)) || a[start] - b[start],
  )) {
    const last = joined.at(-1);
    if (last && Math.round(position(last)) === Math.round(position(rule)) && rule[start] < last[end] + 2.5)
      last[end] = Math.max(last[end], rule[end]);
    else joined.push(around([rule]));
  }
  return joined;
}

/** Charts and diagrams: groups of paths with curves or bars, and with little text. A table has neither. */
export function findDrawings(shapes: Shape[], texts: Box[], page: Box): Box[] {
  const inner = shapes.filter((shape) => areaOf(shape) < areaOf(page) * 0.6);
  // Bars that stand on no axis are still one chart.
  return clusters(inner, 8).filter((group) => {
    if (Math.min(widthOf(group), heightOf(group)) < MIN_DRAWING_SIDE) return false;
    const labels = texts.filter((text) => holds(group, text));
    if (labels.reduce((sum, label) => sum + areaOf(label), 0) > areaOf(group) * 0.2) return false;
    const curves = group.members.filter(({ kind }) => kind === 'curve');
    // A frame with round corners is no drawing, and nor are the ticks in a table.
    const large = curves.filter((curve) => Math.max(widthOf(curve), heightOf(curve)) > 20);
    const isFrame = large.every((curve) => areaOf(curve) > areaOf(group) * 0.85) && labels.length > 0;
    if (!isFrame && large.length > 0) return true;
    if (curves.length > Math.max(10, labels.length * 3)) return true;
    const bars = group.members.filter(
      (shape) => shape.kind === 'block' && !labels.some((label) => holds(shape, label)),
    );
    return hasBars(bars, 'bottom', widthOf, heightOf) || hasBars(bars, 'left', heightOf, widthOf);
  });
}

/** Three blocks on one line, equally thick and of different lengths. */
function hasBars(
  blocks: Box[],
  foot: keyof Box,
  thickness: (box: Box) => number,
  length: (box: Box) => number,
): boolean {
  const lengths = new Map<string, Set<number>>();
  return blocks.some((block) => {
    const key = `${Math.round(block[foot])} ${Math.round(thickness(block) / 2)}`;
    lengths.set(key, (lengths.get(key) ?? new Set<number>()).add(Math.round(length(block) / 2)));
    return (lengths.get(key)?.size ?? 0) >= 3;
  });
}

/** The boxes of a printed form: small hollow squares just before a text. Any shape in one is its tick. */
export function findCheckBoxes(shapes: Shape[], texts: Box[]): (Box & { isTicked: boolean })[] {
  const small = shapes.filter(
    (shape) => shape.kind !== 'rule' && Math.max(widthOf(shape), heightOf(shape)) < 16,
  );
  const squares = small.filter(
    (shape) =>
      shape.kind === 'block' &&
      shape.isHollow &&
      widthOf(shape) > 5 &&
      Math.abs(widthOf(shape) - heightOf(shape)) < 1 &&
      texts.some(
        (text) =>
          text.left > middleX(shape) &&
          holds({ ...shape, right: shape.right + 12 }, { ...text, right: text.left }),
      ) &&
      // A square with a colour is the key of a chart.
      !small.some(
        (fill) =>
          !fill.isHollow &&
          fill.kind === 'block' &&
          holds(shape, fill) &&
          areaOf(fill) >= areaOf(shape) * 0.7,
      ) &&
      !texts.some((text) => holds(text, shape) || holds(shape, text)),
  );
  return clusters(squares, -2).map((box) => ({
    ...around([box]),
    isTicked: small.some((shape) => holds(box, shape) && (shape.kind === 'curve' || !shape.isHollow)),
  }));
}

/** The descriptions that a tagged page gives of its pictures, by their numbers. */
export function readDescriptions(pdfium: Pdfium, page: number): Map<number, string> {
  const descriptions = new Map<number, string>();
  function visit(element: number, inherited: string): void {
    if (!element) return;
    const text = pdfium.text('FPDF_StructElement_GetAltText', [element]) || inherited;
    for (let index = 0; index < pdfium.call('FPDF_StructElement_CountChildren', element); index++) {
      const id = pdfium.call('FPDF_StructElement_GetChildMarkedContentID', element, index);
      if (text && id >= 0) descriptions.set(id, text);
      visit(pdfium.call('FPDF_StructElement_GetChildAtIndex', element, index), text);
    }
  }
  const tree = pdfium.call('FPDF_StructTree_GetForPage', page);
  for (let index = 0; index < pdfium.call('FPDF_StructTree_CountChildren', tree); index++)
    visit(pdfium.call('FPDF_StructTree_GetChildAtIndex', tree, index), '');
  pdfium.call('FPDF_StructTree_Close', tree);
  return descriptions;
}
