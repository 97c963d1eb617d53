import type { Options } from '@plumbline-mcp/kit';
import {
  formatOptions,
  type OptionValues,
  parseOptions,
  refuseSwallowedFlags,
} from '@plumbline-mcp/kit/internal';

/** The machine and the terminal that a command runs on. Passed in, so that any system can be tested anywhere. */
export interface Machine {
  env: NodeJS.ProcessEnv;
  cwd: string;
  home: string;
  system: NodeJS.Platform;
  /** The result, on stdout. */
  print(text: string): void;
  /** Remarks, on stderr, so that the result can be piped. */
  remark(text: string): void;
}

interface Invocation<Specs extends Options> {
  values: OptionValues<Specs>;
  /** What is left when the command's own flags are taken out, up to `--`. */
  words: string[];
  /** What follows `--`. */
  rest: string[];
}

interface CommandConfig<Specs extends Options> {
  usage: string;
  description: string;
  options: Specs;
  examples: string[];
  /** Unknown flags stay among the words, for the server. */
  passesFlagsOn?: boolean;
  /** Returns the exit status. */
  run(invocation: Invocation<Specs>, machine: Machine): Promise<number>;
}

export interface Command {
  name: string;
  description: string;
  run(args: string[], machine: Machine): Promise<number>;
}

const HELP = { help: { short: 'h', description: 'Show this text.' } } as const;

export function defineCommand<const Specs extends Options>(
  name: string,
  config: CommandConfig<Specs>,
): Command {
  const { usage, description, examples, passesFlagsOn } = config;
  const options = { ...config.options, ...HELP };
  const help = [
    description,
    `Usage: plumbline-mcp ${name} ${usage}`.trimEnd(),
    `Flags:\n${formatOptions(options)}`,
    `Examples:\n${examples.map((args) => `  plumbline-mcp ${name} ${args}`.trimEnd()).join('\n')}`,
  ];
  return {
    name,
    description,
    async run(args, machine) {
      refuseSwallowedFlags('plumbline-mcp', options, machine.env);
      const end = args.includes('--') ? args.indexOf('--') : args.length;
      const before = args.slice(0, end);
      const { own, others } = passesFlagsOn ? separate(before, options) : { own: before, others: [] };
      const { values, positionals } = parseOptions(own, options);
      const invocation = { values, words: [...positionals, ...others], rest: args.slice(end + 1) };
      if (!values.help) return config.run(invocation as Invocation<Specs>, machine);
      machine.print(help.join('\n\n'));
      return 0;
    },
  };
}

function separate(args: string[], options: Options): { own: string[]; others: string[] } {
  const own: string[] = [];
  const others: string[] = [];
  let valueIsDue = false;
  for (const word of args) {
    const name = word === '-h' ? 'help' : (/^--([^=]+)/.exec(word)?.[1] ?? '');
    const option = Object.hasOwn(options, name) ? options[name] : undefined;
    (option || valueIsDue ? own : others).push(word);
    valueIsDue = option?.value !== undefined && !word.includes('=');
  }
  return { own, others };
}
