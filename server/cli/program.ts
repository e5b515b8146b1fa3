import { Command } from 'commander';
import { description, version } from '@/package.json';
import { SCENARIOS } from '@/sandbox/scenarios';
import { readFlags, type Environment } from './flag';
import { FLAGS, type Flags } from './flags';

const MORE_HELP = `
Scenarios:
${Object.entries(SCENARIOS)
  .map(([name, scenario]) => `  ${name.padEnd(16)}${scenario.description}`)
  .join('\n')}

Each flag is also a variable: --read-only is NODEDECK_READ_ONLY=true, and --port 8080 is NODEDECK_PORT=8080.
Without a kubeconfig, a pod uses its ServiceAccount, and elsewhere the sandbox starts.`;

/** The command line. It throws where commander would exit, and leaves the printing of errors to its caller. */
export function createProgram(env: Environment, serve: (flags: Flags) => Promise<void>): Command {
  const program = new Command('nodedeck')
    .description(description)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: () => undefined })
    .addHelpText('after', MORE_HELP)
    .action((): Promise<void> => serve(readFlags(FLAGS, program, env)));
  for (const { option } of Object.values(FLAGS)) program.addOption(option);
  return program
    .version(version, '-v, --version', 'print the version')
    .helpOption('-h, --help', 'print this help');
}
