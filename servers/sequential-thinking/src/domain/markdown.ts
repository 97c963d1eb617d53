import { type Budget, cutAtLine, fits, remainingBudget } from '@plumbline-mcp/kit';
import type { Chain, StoredThought } from './chain.ts';

/** Where a page starts: a section of the document, and an offset for sections longer than a page. */
export interface Position {
  section: number;
  offset: number;
}

/** A chain as Markdown from `start` on, as far as the budget allows. */
export function renderChain(
  chain: Chain,
  start: Position,
  budget: Budget,
): { text: string; next?: Position } {
  let text = '';
  let left = budget;
  for (let { section, offset } = start; section <= chain.thoughts.length; section++, offset = 0) {
    const rest = renderSection(chain, section).slice(offset);
    if (!fits(left, rest)) {
      const part = text === '' ? cutAtLine(left, rest) : '';
      return { text: text + part, next: { section, offset: offset + part.length } };
    }
    text += rest;
    left = remainingBudget(left, rest);
  }
  return { text };
}

/** Section 0 is the heading, and each later one is a thought. */
function renderSection(chain: Chain, section: number): string {
  const thought = chain.thoughts[section - 1];
  if (thought) return renderThought(thought);
  const state = chain.thoughts.at(-1)?.nextThoughtNeeded ? 'in progress' : 'concluded';
  const branches =
    chain.branches.length > 0 ? `\nBranches: ${chain.branches.map(escapeMarkdown).join(', ')}\n` : '';
  return `# Chain ${chain.id}\n\nThoughts: ${chain.thoughts.length}, ${state}\n${branches}`;
}

function renderThought(stored: StoredThought): string {
  const { thought, thoughtNumber, totalThoughts, isRevision, revisesThought, branchId, branchFromThought } =
    stored;
  const revisedBy = stored.revisedBy;
  const labels = [
    branchId &&
      `branch ${escapeMarkdown(branchId)}${branchFromThought ? ` from thought ${branchFromThought}` : ''}`,
    revisesThought ? `revises thought ${revisesThought}` : isRevision && 'a revision',
    revisedBy.length > 0 && `revised by thought ${revisedBy.join(', ')}`,
  ].filter(Boolean);
  const heading = `## Thought ${thoughtNumber} of ${totalThoughts}${labels.length > 0 ? ` (${labels.join('; ')})` : ''}`;
  // Quoted, so that a heading inside a thought is not mistaken for a section heading.
  const body = stored.isDropped
    ? 'Its text is no longer kept.'
    : `> ${thought.replaceAll(/\r\n?|\n/g, '\n> ')}`;
  return `\n${[heading, body, ...stored.warnings.map((warning) => `Warning: ${warning}`)].join('\n\n')}\n`;
}

const escapeMarkdown = (text: string): string =>
  text.replaceAll(/\s/g, ' ').replaceAll(/[\\`*[\]<>]/g, '\\$&');
