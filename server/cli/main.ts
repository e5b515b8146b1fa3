import { CommanderError } from 'commander';
import { errorMessage } from '@/server/kube/error';
import { createProgram } from './program';
import { serve, type ServeOptions } from './serve';

function inOneLine(error: unknown): string {
  const line = errorMessage(error)
    .replace(/\s*\n\s*/g, ' ')
    .trim();
  return error instanceof CommanderError ? `${line.replace(/^error: /, '')}; see --help.` : line;
}

export async function main(options: ServeOptions = {}): Promise<never> {
  const env = { ...process.env };
  // Exec plugins, the sandbox and the browser inherit the environment, and have no use for the token.
  delete process.env.NODEDECK_TOKEN;
  try {
    await createProgram(env, (flags) => serve(flags, options)).parseAsync();
  } catch (error) {
    const wasHelpOrVersion = error instanceof CommanderError && error.exitCode === 0;
    if (!wasHelpOrVersion) {
      console.error(`nodedeck: ${inOneLine(error)}`);
      process.exit(1);
    }
  }
  // Event streams and watches would keep the process alive.
  process.exit(0);
}
