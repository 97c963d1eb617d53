import { type Budget, type Pace, prettyJson } from '@plumbline-mcp/kit';
import { type Folder, opensAsDirectory } from './folder.ts';
import { quoteIfMultiline } from './listing.ts';
import { createWatchdog } from './watchdog.ts';

interface TreeNode {
  name: string;
  type: 'file' | 'directory';
  children?: TreeNode[];
  /** A link to a directory, which is not entered. */
  link?: true;
  /** How many of this directory's own entries are not among `children`. */
  omitted?: number;
}

export interface Tree {
  nodes: TreeNode[];
  shown: number;
  omittedAtTop: number;
  incompleteDirectories: number;
}

interface Visit {
  open: () => Folder;
  node: TreeNode;
  depth: number;
}

/** Fills the budget level by level, so that what is left out is always the deepest part. */
export async function buildTree(
  root: Folder,
  maxDepth: number,
  budget: Budget,
  pace: Pace,
  { costOf, markCost } = JSON_TREE,
): Promise<Tree> {
  const top: TreeNode = { name: '', type: 'directory', children: [] };
  const visits: Visit[] = [{ open: () => root, node: top, depth: 0 }];
  const withWatchdog = createWatchdog();
  const tree = { shown: 0, incompleteDirectories: 0 };
  let left = budget.limit - '[\n]'.length;
  let isFull = false;

  const visit = ({ open, node, depth }: Visit): void => {
    const folder = open();
    for (const entry of depth < maxDepth ? folder.entries : []) {
      const isDirectory = entry.kind === 'directory';
      const child: TreeNode = opensAsDirectory(entry)
        ? { name: entry.name, type: 'directory', children: [], ...(!isDirectory && { link: true }) }
        : { name: entry.name, type: 'file' };
      const cost = costOf(child, depth, budget) + (isDirectory ? markCost(depth, budget) : 0);
      isFull ||= cost > left;
      if (isFull) break;
      left -= cost;
      tree.shown++;
      node.children?.push(child);
      if (isDirectory) visits.push({ open: () => folder.enter(entry), node: child, depth: depth + 1 });
    }
    const omitted = folder.entries.length - (node.children?.length ?? 0);
    if (omitted + folder.hidden > 0) node.omitted = omitted + folder.hidden;
    if (node === top) return;
    if (omitted > 0) tree.incompleteDirectories++;
    else if (folder.hidden === 0) left += markCost(depth - 1, budget);
  };

  for (let next = 0; next < visits.length; await pace.rest(tree.shown)) {
    withWatchdog(() => {
      do visit(visits[next++] as Visit);
      while (next < visits.length && !pace.isDue);
    });
  }
  return { ...tree, nodes: top.children ?? [], omittedAtTop: top.omitted ?? 0 };
}

const indentAt = (depth: number): string => ' '.repeat(2 + 4 * depth);

interface TreeStyle {
  render(nodes: TreeNode[]): string;
  costOf(node: TreeNode, depth: number, budget: Budget): number;
  /** Kept back for each directory until it turns out to be complete. */
  markCost(depth: number, budget: Budget): number;
}

export const JSON_TREE: TreeStyle = {
  render: prettyJson,
  costOf(node, depth, budget) {
    // With room for a directory's bracket to move to a line of its own.
    const lines = `\n${prettyJson(node)},${node.children ? '\n  ' : ''}`;
    return budget.sizeOf(lines.replaceAll('\n', `\n${indentAt(depth)}`));
  },
  markCost: (depth, budget) => budget.sizeOf(`,\n${indentAt(depth)}  "omitted": 9999999`),
};

function lineOf({ name, children, link, omitted }: TreeNode, depth: number): string {
  const shown = /^\s/.test(name) ? JSON.stringify(name) : quoteIfMultiline(name);
  return `${'  '.repeat(depth)}${shown}${children ? '/' : ''}${link ? ' (link)' : ''}${omitted ? ` (${omitted} omitted)` : ''}`;
}

const linesOf = (nodes: TreeNode[], depth: number): string[] =>
  nodes.flatMap((node) => [lineOf(node, depth), ...linesOf(node.children ?? [], depth + 1)]);

/** One name a line, indented below its directory. */
export const COMPACT_TREE: TreeStyle = {
  render: (nodes) => linesOf(nodes, 0).join('\n') || '(no entries)',
  costOf: (node, depth, budget) => budget.sizeOf(`${lineOf(node, depth)}\n`),
  markCost: (_depth, budget) => budget.sizeOf(' (9999999 omitted)'),
};
