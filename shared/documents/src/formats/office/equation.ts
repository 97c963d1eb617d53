import { by, marked } from '../marks.ts';
import { childOf, childrenOf, elementsIn, switchAt, textIn, valueAt, type XmlElement } from '../xml.ts';

/** An Office equation in TeX's notation, with its symbols left as Unicode. */
export function equationText(node: XmlElement): string {
  const all = (name: string, parent = node): string[] => childrenOf(parent, name).map(equationText);
  const part = (name: string): string => all(name).join('');
  const setting = (name: string) => valueAt(node, `${node.name}Pr`, name);
  const script = (mark: string, name: string): string => (part(name) ? `${mark}{${part(name)}}` : '');
  const scripts = () => script('_', 'sub') + script('^', 'sup');
  const base = (): string => (/^(.|\(.*\))$/u.test(part('e')) ? part('e') : `{${part('e')}}`);

  switch (node.name) {
    case 't':
      return textIn(node);
    case 'del':
      return marked(elementsIn(node).map(equationText).join(''), by('Deleted', node.attributes[':author']));
    case 'f':
      return `\\${setting('type') === 'noBar' ? 'binom' : 'frac'}{${part('num')}}{${part('den')}}`;
    case 'sSub':
    case 'sSup':
    case 'sSubSup':
      return base() + scripts();
    case 'sPre':
      return `{}${scripts()}${part('e')}`;
    case 'limLow':
    case 'limUpp':
      return base() + script(node.name === 'limLow' ? '_' : '^', 'lim');
    case 'rad':
      return `\\sqrt${part('deg') && !switchAt(node, 'radPr', 'degHide') ? `[${part('deg')}]` : ''}{${part('e')}}`;
    case 'nary':
      return `${setting('chr') ?? '∫'}${scripts()} ${part('e')}`;
    case 'd':
      return (
        (setting('begChr') ?? '(') + all('e').join(setting('sepChr') ?? '|') + (setting('endChr') ?? ')')
      );
    case 'func':
      return `${part('fName')} ${part('e')}`;
    case 'acc':
      return base() + (setting('chr') ?? '\u0302');
    case 'bar':
      return `\\${valueAt(childOf(node, 'barPr'), 'pos') === 'top' ? 'over' : 'under'}line{${part('e')}}`;
    case 'eqArr':
      return all('e').join(' \\\\ ');
    case 'm': {
      const rows = childrenOf(node, 'mr').map((row) => all('e', row).join(' & '));
      return `\\begin{matrix}${rows.join(' \\\\ ')}\\end{matrix}`;
    }
    default:
      return elementsIn(node).map(equationText).join('');
  }
}
