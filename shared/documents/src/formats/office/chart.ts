import { joinBlocks, oneLine } from '../marks.ts';
import { table } from '../table.ts';
import { childOf, childrenOf, findAll, isTrue, textIn, valueAt, type XmlElement } from '../xml.ts';
import { formatterFor } from './number-formats.ts';

const MAX_POINTS = 1_048_576;

const wordsOf = (element: XmlElement): string =>
  oneLine(
    [
      ...findAll(element, 'p').map((p) => findAll(p, 't').map(textIn).join('')),
      ...findAll(element, 'v').map(textIn),
    ].join(' '),
  );

/** A chart as its titles, and a table of the values that it was last drawn from. */
export function chartText(chart: XmlElement): string {
  const isFrom1904 = isTrue(valueAt(chart, 'chartSpace', 'date1904'));

  /** Empty points are not stored, so each has its index. The levels of a category axis come innermost first. */
  function pointsOf(source: XmlElement | undefined): string[] {
    if (!source) return [];
    const isNumeric =
      source.name === 'numDim' || findAll(source, 'numCache').length + findAll(source, 'numLit').length > 0;
    const [code] = findAll(source, 'formatCode').map(textIn);
    const levels = findAll(source, 'lvl');
    const points: string[] = [];
    for (const [depth, level] of (levels.length > 0 ? levels : [source]).entries()) {
      const own: string[] = [];
      for (const point of findAll(level, 'pt')) {
        const [index, text] = [Number(point.attributes.idx), textIn(point).trim()];
        const format = formatterFor(
          point.attributes.formatCode ?? level.attributes.formatCode ?? code,
          isFrom1904,
        );
        if (index < MAX_POINTS)
          own[index] = isNumeric && text && !Number.isNaN(Number(text)) ? format(Number(text)) : text;
      }
      let group = '';
      for (let index = 0; index < Math.max(own.length, points.length); index++) {
        group = own[index] ?? (depth > 0 ? group : '');
        points[index] = `${group} ${points[index] ?? ''}`.trim();
      }
    }
    const [range] = findAll(source, 'f').map(textIn);
    return points.length === 0 && range ? [`=${range}`] : points;
  }

  // The kinds of chart since 2016, such as waterfalls, keep their data apart from their series.
  const data = new Map(findAll(chart, 'data').map((one) => [one.attributes.id, one]));
  const tables = new Map<string, string[][]>();
  for (const [index, series] of [...findAll(chart, 'ser'), ...findAll(chart, 'series')].entries()) {
    const holder = data.get(valueAt(series, 'dataId')) ?? series;
    const part = (...names: string[]) => names.map((name) => childOf(holder, name)).find(Boolean);
    const name = childrenOf(series, 'tx').map(wordsOf).join('') || `Series ${index + 1}`;
    const categories = [part('xVal') ? 'x' : '', ...pointsOf(part('cat', 'xVal', 'strDim'))];
    const columns = tables.get(String(categories)) ?? [categories];
    columns.push([name, ...pointsOf(part('val', 'yVal', 'numDim'))]);
    if (part('bubbleSize')) columns.push([`${name}, size`, ...pointsOf(part('bubbleSize'))]);
    tables.set(String(categories), columns);
  }

  const titles = findAll(chart, 'title').map(wordsOf).filter(Boolean);
  const labels = findAll(chart, 'dLbl').map(wordsOf).filter(Boolean);
  return joinBlocks([
    `[Chart${titles.length > 0 ? `: ${titles.join('; ')}` : ''}]`,
    ...[...tables.values()].map((columns) => {
      const length = Math.max(...columns.map((column) => column.length));
      return table(Array.from({ length }, (_, row) => columns.map((column) => column[row])));
    }),
    labels.length > 0 ? `Labels: ${labels.join('; ')}` : '',
  ]);
}
