import { Option, type Command } from 'commander';
import { z } from 'zod';

/** A setting that can be given on the command line or in the environment. */
export interface Flag<Value> {
  option: Option;
  /** Reads the words given, of which there may be none. */
  schema: z.ZodType<Value, string[]>;
  isList?: boolean;
}

export type Environment = Partial<NodeJS.ProcessEnv>;
export type FlagSet = Record<string, Flag<unknown>>;
export type ValuesOf<Set extends FlagSet> = { [Name in keyof Set]: z.output<Set[Name]['schema']> };

const words = z.array(z.string());

function collectingOption(usage: string, help: string): Option {
  return new Option(usage, help).argParser<string[] | undefined>((word, earlier = []) => [...earlier, word]);
}

/** A flag with one value. Given twice, the last one counts. */
export function single<Value>(
  usage: string,
  help: string,
  schema: z.ZodType<Value, string | undefined>,
): Flag<Value> {
  return {
    option: collectingOption(usage, help),
    schema: words.transform((given) => given.at(-1)).pipe(schema),
  };
}

/** A flag that may be repeated, or hold several values with commas between them. */
export function list<Value>(usage: string, help: string, schema: z.ZodType<Value, string[]>): Flag<Value> {
  return { option: collectingOption(usage, help), schema, isList: true };
}

/** A flag without a value. Its variable takes true, false, 1 or 0. */
export function toggle(usage: string, help: string): Flag<boolean> {
  const { schema } = single(
    usage,
    help,
    z.stringbool({ error: 'must be true, false, 1 or 0' }).default(false),
  );
  return { option: new Option(usage, help), schema };
}

export function variableOf({ option }: Flag<unknown>): string {
  return `NODEDECK_${option.name().replaceAll('-', '_').toUpperCase()}`;
}

/** The command line wins over the environment. Empty means unset, in both. */
function readFlag<Value>(flag: Flag<Value>, typed: string[] | undefined, env: Environment): Value {
  const variable = variableOf(flag);
  const given = (typed ?? [env[variable] ?? ''])
    .flatMap((word) => (flag.isList ? word.split(',') : word))
    .map((word) => word.trim())
    .filter(Boolean);
  const result = flag.schema.safeParse(given);
  if (result.success) return result.data;
  throw new Error(
    `${typed || !env[variable] ? flag.option.long : variable} ${result.error.issues[0]?.message}.`,
  );
}

/** A flag may also stand before the name of a subcommand, as in `nodedeck --context prod preview`. */
function typedWords(command: Command | null, option: Option): string[] | undefined {
  if (!command) return undefined;
  const key = option.attributeName();
  if (command.getOptionValueSource(key) !== 'cli') return typedWords(command.parent, option);
  return option.required ? (command.getOptionValue(key) as string[]) : ['true'];
}

export function readFlags<Set extends FlagSet>(
  flags: Set,
  command: Command,
  env: Environment,
): ValuesOf<Set> {
  const values = Object.entries(flags).map(([name, flag]) => [
    name,
    readFlag(flag, typedWords(command, flag.option), env),
  ]);
  return Object.fromEntries(values) as ValuesOf<Set>;
}
