import { DocumentError } from '../../section.ts';
import type { Archive } from '../archive.ts';
import { joinBlocks } from '../marks.ts';
import { chartText } from './chart.ts';
import { diagramText, shapesIn, type Targets } from './drawing.ts';

/** Converts all that a part refers to ahead of the part, whose own text can then be written without waiting. */
export async function targetsOf(archive: Archive, part: string): Promise<Targets> {
  const targets: Targets = new Map();
  for (const { id, type, target } of await archive.relationsOf(part)) {
    const text = await textOf(archive, type, target).catch((error) => {
      if (error instanceof DocumentError && error.reason === 'too large') throw error;
      return `[A part that is missing or cannot be read: ${target}]`;
    });
    targets.set(id, text);
  }
  return targets;
}

async function textOf(archive: Archive, type: string, target: string): Promise<string> {
  switch (type) {
    case 'chart':
    case 'chartEx': {
      const notes = (await archive.relationsOf(target)).filter(({ type }) => type === 'chartUserShapes');
      const shapes = await Promise.all(notes.map((note) => archive.xml(note.target)));
      return joinBlocks([
        chartText(await archive.xml(target)),
        ...shapes.flatMap((it) => shapesIn(it, { targets: new Map() })),
      ]);
    }
    case 'diagramData':
      return diagramText(await archive.xml(target));
    case 'aFChunk':
      return archive.inlined(target);
    case 'oleObject':
    case 'package':
      return `[Embedded file](${target})`;
    default:
      return target;
  }
}
