import { pick } from 'es-toolkit';
import { cleanInput } from '@/lib/base/text';
import { operationIdSchema } from '@/lib/features/operations/schemas';
import { steerOperation } from '@/server/changes/operations/commands';
import { FLAGS } from './flags';
import { followOperation } from './operation-progress';
import { reviewAndStart, START_FLAGS } from './operation-start';
import { printable } from './review-text';
import { subcommand, type Subcommand } from './subcommand';

const family = { name: 'operation', description: 'go on with an operation, or end it' };
const flags = pick(FLAGS, ['stateNamespace', 'readOnly', 'gitRepositories', 'gitTokens']);

function idIn([operand = '']: string[]): string {
  const { data, error } = operationIdSchema.safeParse(cleanInput(operand).toLowerCase());
  if (error) throw new Error(error.issues[0]?.message);
  return data;
}

export const OPERATION_COMMANDS: Subcommand[] = [
  subcommand({
    family,
    usage: 'run <id>',
    description: 'run it and follow it to its end; exits 1 unless it succeeds',
    flags,
    run: ({ operands, terminal, session }) =>
      followOperation(session(), idIn(operands), {
        say: (line) => terminal.print(printable(`${line}\n`)),
        warn: terminal.warn,
      }),
  }),
  subcommand({
    family,
    usage: 'resume <id>',
    description: 'review and resume a halted operation, or approve the steps that wait',
    flags: START_FLAGS,
    run: (call) =>
      reviewAndStart(
        call.session(),
        call.terminal,
        { type: 'continue', operation: idIn(call.operands) },
        call.flags,
      ),
  }),
  subcommand({
    family,
    usage: 'cancel <id>',
    description: 'start no more of its steps',
    flags,
    async run({ operands, terminal, session }) {
      const operation = idIn(operands);
      await steerOperation(session(), { action: 'cancel', operation });
      await terminal.print(
        `The operation ${operation} has ended. Cluster API finishes a rollout that has begun.\n`,
      );
      return 0;
    },
  }),
];
