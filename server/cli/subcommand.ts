import type { Command } from 'commander';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import type { Session } from '@/server/fleet/session';
import { chooseCluster, openSession } from './connection';
import { readFlags, variableOf, type Environment, type FlagSet, type ValuesOf } from './flag';
import { CONNECTION_FLAGS, FLAGS, type ConnectionFlags } from './flags';
import type { Terminal } from './terminal';

export interface Invocation<Flags> {
  flags: Flags & ConnectionFlags;
  operands: string[];
  terminal: Terminal;
  /** Opened on first use and closed at the end, so that bad input is refused before any kubeconfig is read. */
  session(): Session;
  /** That of `--cluster`, else the only one, else `-/local` where there is none. */
  cluster(): Promise<ClusterRef>;
}

interface Declaration<Own extends FlagSet> {
  /** The command that it stands under, such as `placement`. */
  family?: { name: string; description: string };
  /** Its name and operands: `set <target>`. */
  usage: string;
  description: string;
  flags: Own;
  /** Resolves to the exit code. What it throws is printed in one line, with exit code 1. */
  run(invocation: Invocation<ValuesOf<Own>>): Promise<number>;
}

export type Subcommand = (
  program: Command,
  host: { env: Environment; terminal: Terminal; onExit(code: number): void },
) => void;

function parentOf(program: Command, family: Declaration<FlagSet>['family']): Command {
  if (!family) return program;
  const existing = program.commands.find((command) => command.name() === family.name);
  return existing ?? program.command(family.name).description(family.description);
}

function refuseSandboxVariables(command: Command, env: Environment): void {
  const { sandbox, scenario } = readFlags({ sandbox: FLAGS.sandbox, scenario: FLAGS.scenario }, command, env);
  if (!sandbox && !scenario) return;
  const variable = variableOf(sandbox ? FLAGS.sandbox : FLAGS.scenario);
  throw new Error(`${command.name()} starts no sandbox. Unset ${variable}, and name a kubeconfig.`);
}

export function subcommand<Own extends FlagSet>(declaration: Declaration<Own>): Subcommand {
  const { family, usage, description, flags: own, run } = declaration;
  return (program, { env, terminal, onExit }) => {
    const command = parentOf(program, family).command(usage).description(description);
    for (const { option } of Object.values({ ...own, ...CONNECTION_FLAGS })) command.addOption(option);

    command.action(async () => {
      const flags = { ...readFlags(own, command, env), ...readFlags(CONNECTION_FLAGS, command, env) };
      // Left unread, `nodedeck --sandbox placement set` would write to the real cluster.
      const stray = program.options.find(
        (option) =>
          program.getOptionValueSource(option.attributeName()) === 'cli' && !command.options.includes(option),
      );
      if (stray) command.error(`${command.name()} does not take ${stray.long}`);
      refuseSandboxVariables(command, env);

      let opened: Session | undefined;
      const session = (): Session => (opened ??= openSession(flags, env));
      const cluster = (): Promise<ClusterRef> => chooseCluster(session(), flags.cluster);
      try {
        onExit(await run({ flags, operands: command.args, terminal, session, cluster }));
      } finally {
        opened?.fleet.close();
      }
    });
  };
}
