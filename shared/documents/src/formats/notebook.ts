import type { Member, OpenDocument, Section } from '../section.ts';

/** A JSON string of base64, or a list of such lines, under a type such as `image/png`. Or a `data:` URL in a cell. */
const BASE64 =
  /(?<=(?:image|audio|video|application)\/([\w.+-]{1,40})(?:":\s{0,9}(?:\[\s{0,99})?"|;base64,))[A-Za-z\d+/]{60}(?:[A-Za-z\d+/=]+|\\n(?:",\s*")?)*/g;

/**
 * A Jupyter notebook's own JSON, line for line, but for its base64. What a model reads can then be given to an edit as
 * it is, where a piece of Markdown would not match, or would break the JSON.
 */
export function open(bytes: Buffer): OpenDocument {
  const members: Member[] = [];
  const text = new TextDecoder().decode(bytes).replaceAll(BASE64, (data, type: string) => {
    const name = `output-${members.length + 1}.${type}`;
    members.push({
      name,
      isAttached: false,
      read: async () => Buffer.from(data.replaceAll('\\n', ''), 'base64'),
    });
    return `[Base64 left out](${name})${'\n'.repeat(data.split('\n').length - 1)}`;
  });
  async function* sections(): AsyncGenerator<Section> {
    yield { label: undefined, text };
  }
  return { format: 'notebook', sections: sections(), notes: [], members };
}
