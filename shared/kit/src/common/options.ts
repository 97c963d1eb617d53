import { parseArgs } from 'node:util';
import { UsageError } from './errors.ts';
import { excerpt } from './wording.ts';

/** A flag. Without `value` it is a switch; `value` names what follows it in the help, such as `DIR`. */
export interface Option {
  description: string;
  value?: string;
  short?: string;
  repeatable?: boolean;
  choices?: readonly string[];
  /** Makes the value a whole number within these bounds. */
  range?: readonly [min: number, max: number];
}

/** Flags by name, without the dashes. */
export type Options = Record<string, Option>;

type SingleValue<Spec> = Spec extends { range: unknown }
  ? number
  : Spec extends { choices: readonly (infer Choice)[] }
    ? Choice
    : string;

/** The parsed values of some flags. */
export type OptionValues<Specs extends Options> = {
  [Name in keyof Specs]: Specs[Name] extends { value: string }
    ? Specs[Name] extends { repeatable: true }
      ? SingleValue<Specs[Name]>[]
      : SingleValue<Specs[Name]> | undefined
    : boolean;
};

/** Parses a command line. A mistake throws a `UsageError` of one sentence. */
export function parseOptions<const Specs extends Options>(
  args: string[],
  specs: Specs,
): { values: OptionValues<Specs>; positionals: string[] } {
  const values: Record<string, unknown> = {};
  const options: Record<string, { type: 'string' | 'boolean'; short?: string }> = {};
  for (const [name, { value, short, repeatable }] of Object.entries(specs)) {
    options[name] = { type: value ? 'string' : 'boolean', ...(short && { short }) };
    values[name] = value ? (repeatable ? [] : undefined) : false;
  }
  // Not strict, so that the messages are ours.
  const { tokens, positionals } = parseArgs({ args, options, strict: false, tokens: true });
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const spec = Object.hasOwn(specs, token.name) ? specs[token.name] : undefined;
    if (!spec) throw new UsageError(`Unknown flag ${excerpt(token.rawName)}; --help lists the flags.`);
    const swallowedFlag = token.inlineValue === false && token.value.startsWith('--');
    const value = readValue(token.rawName, spec, swallowedFlag ? undefined : token.value);
    const earlier = values[token.name];
    values[token.name] = Array.isArray(earlier) ? [...earlier, value] : value;
  }
  return { values: values as OptionValues<Specs>, positionals };
}

export function readValue(flag: string, spec: Option, text: string | undefined): string | number | true {
  if (!spec.value) {
    if (text === undefined) return true;
    throw new UsageError(`${flag} is a switch and takes no value.`);
  }
  if (text === undefined) throw new UsageError(`${flag} needs a value: ${flag} ${spec.value}.`);
  if (spec.choices && !spec.choices.includes(text)) {
    throw new UsageError(`${flag} must be one of ${spec.choices.join(', ')}, not "${excerpt(text)}".`);
  }
  if (!spec.range) return text;
  const [min, max] = spec.range;
  if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
  throw new UsageError(`${flag} must be a whole number from ${min} to ${max}, not "${excerpt(text)}".`);
}

/** Clients start servers without a shell, so a `${HOME}` in their config arrives as it was typed. */
export function unexpandedVariable(text: string): string | undefined {
  const variable = /\$\{[^}]+\}|(?<=^|=)\$[A-Z_]{2,}\b|%[A-Z_]{3,}%|(?<=^|=)(%[A-Za-z]{3,}%|\$env:\w+)/.exec(
    text,
  )?.[0];
  return variable && `${variable} was not expanded by the client. Write its value in the client's config.`;
}

/**
 * npm keeps each flag that comes before `--` as a setting of its own, and in PowerShell it may never see that `--`.
 * Going on would drop a `--read-only`, and take the value of a `--deny` for an allowed directory.
 */
export function refuseSwallowedFlags(program: string, specs: Options, env: NodeJS.ProcessEnv): void {
  if (!env.npm_package_name || !program.startsWith(env.npm_package_name)) return;
  const setting = (name: string) => env[`npm_config_${name.replaceAll('-', '_')}`];
  const isOn = (name: string | undefined) => name && !['', 'false', undefined].includes(setting(name));
  const swallowed = Object.entries(specs)
    .filter(([name, { short }]) =>
      name.startsWith('no-') ? setting(name.slice(3)) === '' : isOn(name) || isOn(short),
    )
    .map(([name]) => `--${name}`)
    // npm always sets this one.
    .filter((flag) => flag !== '--user-agent');
  if (swallowed.length === 0) return;
  throw new UsageError(
    `npm kept ${swallowed.join(' and ')} for itself. Put -- before the arguments, or in PowerShell '--' with its quotes.`,
  );
}

/** Aligned rows of a help text. */
export function formatRows(rows: [term: string, meaning: string][]): string {
  const width = Math.max(...rows.map(([term]) => term.length));
  return rows.map(([term, meaning]) => `  ${term.padEnd(width)}  ${meaning}`).join('\n');
}

/** The rows of a help text for some flags. */
export function formatOptions(specs: Options): string {
  return formatRows(
    Object.entries(specs).map(([name, { short, value, description, choices, repeatable }]) => [
      `${short ? `-${short}, ` : ''}--${name}${value ? ` ${value}` : ''}`,
      `${description}${choices ? ` One of ${choices.join(', ')}.` : ''}${repeatable ? ' Repeatable.' : ''}`,
    ]),
  );
}
