import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { type SafePath, type Sandbox, utf16OrderOf, withSlashes } from '@plumbline-mcp/kit';
import ignore, { type Ignore } from 'ignore';
import { MEBIBYTE } from '../sizes.ts';

interface Layer {
  /** The directory that the rules are relative to, with its trailing separator. */
  prefix: string;
  rules: Ignore;
}

/** The ignore files that apply in one directory, innermost first. */
export class Gitignore {
  readonly #sandbox: Sandbox;
  readonly #layers: readonly Layer[];

  private constructor(sandbox: Sandbox, layers: readonly Layer[]) {
    this.#sandbox = sandbox;
    this.#layers = layers;
  }

  /** The rules that `directory` inherits, from as far up as its repository and the sandbox reach. */
  static above(sandbox: Sandbox, directory: SafePath): Gitignore {
    const parent = dirname(directory);
    if (parent === directory || !sandbox.allows(parent, 'read') || existsSync(join(directory, '.git'))) {
      return new Gitignore(sandbox, []);
    }
    return Gitignore.above(sandbox, parent).enter(parent, (name) => existsSync(join(parent, name)));
  }

  /** The rules inside `directory`. Having been entered, it counts as not ignored, whatever the rules above say. */
  enter(directory: SafePath, has: (name: string) => boolean): Gitignore {
    const inherited = has('.git') ? [] : this.#layers.map((layer) => unignore(layer, directory));
    const files = [has('.git') && '.git/info/exclude', has('.gitignore') && '.gitignore'];
    const own = files.flatMap((file) => (file ? this.#read(join(directory, file)) : []));
    if (own.length === 0) return new Gitignore(this.#sandbox, inherited);
    const layer = { prefix: join(directory, sep), rules: createRules().add(own.join('\n')) };
    return new Gitignore(this.#sandbox, [layer, ...inherited]);
  }

  ignores(path: string, isDirectory: boolean): boolean {
    for (const { prefix, rules } of this.#layers) {
      const { ignored, unignored } = rules.test(
        withSlashes(path.slice(prefix.length)) + (isDirectory ? '/' : ''),
      );
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  /** A file that is missing, denied or absurd has no rules. */
  #read(file: string): string[] {
    try {
      const path = this.#sandbox.resolve(file);
      const stats = statSync(path);
      if (!stats.isFile() || stats.size > MEBIBYTE) return [];
      const bytes = readFileSync(path);
      return [new TextDecoder(utf16OrderOf(bytes)).decode(bytes)];
    } catch {
      return [];
    }
  }
}

const createRules = (): Ignore => ignore({ ignorecase: false, allowRelativePaths: true });

function unignore(layer: Layer, directory: string): Layer {
  const relative = `${withSlashes(directory.slice(layer.prefix.length))}/`;
  if (!layer.rules.ignores(relative)) return layer;
  const exception = `!/${relative.replaceAll(/[\\*?[\]]/g, '\\$&')}`;
  return { prefix: layer.prefix, rules: createRules().add(layer.rules).add(exception) };
}
