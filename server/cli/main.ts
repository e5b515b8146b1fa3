import { CommanderError } from 'commander';
import { errorMessage } from '@/server/kube/error';
import type { Environment } from './flag';
import { OPERATION_COMMANDS } from './operation';
import { PLACEMENT_COMMANDS } from './placement';
import { PREVIEW_COMMAND } from './preview';
import { createProgram } from './program';
import { printable } from './review-text';
import { serve, type ServeOptions } from './serve';
import { SECRET_VARIABLES } from './sign-in';
import { processTerminal, type Terminal } from './terminal';
import { UPGRADE_COMMAND } from './upgrade';
import { WAIT_COMMAND } from './wait';

const SUBCOMMANDS = [
  PREVIEW_COMMAND,
  ...PLACEMENT_COMMANDS,
  UPGRADE_COMMAND,
  ...OPERATION_COMMANDS,
  WAIT_COMMAND,
];

function inOneLine(error: unknown): string {
  const line = errorMessage(error)
    .replace(/\s*\n\s*/g, ' ')
    .trim();
  return error instanceof CommanderError ? `${line.replace(/^error: /, '')}; see --help.` : line;
}

/** Resolves to the exit code. */
export async function runCommandLine(
  args: string[],
  env: Environment,
  terminal: Terminal,
  options: ServeOptions = {},
): Promise<number> {
  let exitCode = 0;
  const program = createProgram(env, (flags) => serve(flags, options));
  for (const add of SUBCOMMANDS) add(program, { env, terminal, onExit: (code) => (exitCode = code) });
  try {
    await program.parseAsync(args, { from: 'user' });
    return exitCode;
  } catch (error) {
    const wasHelpOrVersion =
      error instanceof CommanderError && (error.exitCode === 0 || error.code === 'commander.help');
    if (wasHelpOrVersion) return error.exitCode;
    await terminal.warn(`nodedeck: ${printable(inOneLine(error))}\n`);
    return 1;
  }
}

export async function main(options: ServeOptions = {}): Promise<never> {
  const env = { ...process.env };
  for (const name of SECRET_VARIABLES) Reflect.deleteProperty(process.env, name);
  // Event streams and watches would keep the process alive.
  process.exit(await runCommandLine(process.argv.slice(2), env, processTerminal(), options));
}
