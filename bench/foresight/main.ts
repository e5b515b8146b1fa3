/** `npm run bench:foresight`: applies generated changes in a sandbox, and holds each review to what happened. */
import { Command } from 'commander';
import { z } from 'zod';
import { predictionLines } from '@/lib/foresight/text';
import { messageOf } from '@/sandbox/log';
import type { Session } from '@/server/auth/session';
import { createFleet } from '@/server/fleet/fleet';
import { log } from '@/server/log';
import { settingsSchema } from '@/server/settings';
import { startTestSandbox } from '@/testing/sandbox';
import { generateCases } from './cases';
import { play } from './play';
import { faultsOf, summarise } from './report';
import type { Verdict } from './verdict';

const program = new Command('bench:foresight')
  .option('--cases <number>', 'how many changes to make', '120')
  .option('--seed <number>', 'the seed of the cases', '1')
  .option('--jobs <number>', 'how many groups to change at a time', '8')
  .option('--only <numbers...>', 'run just these cases, and print each with its review')
  .parse();
const whole = z.coerce.number().int();
const parsed = z
  .object({ cases: whole.min(1), seed: whole, jobs: whole.min(1), only: z.array(whole).optional() })
  .safeParse(program.opts());
const options =
  parsed.data ?? program.error(`Give --${String(parsed.error?.issues[0]?.path[0])} a whole number above 0.`);

const startedAt = Date.now();
const queue = generateCases(options.cases, options.seed).filter(
  (_, index) => options.only?.includes(index) ?? true,
);
const sandbox = await startTestSandbox();
const settings = settingsSchema.parse({
  kubeconfigFiles: [sandbox.kubeconfigs.management],
  port: 0,
  token: 'bench',
});
const session: Session = { settings, fleet: createFleet(settings), caller: { kind: 'launch-token' } };
log.level = 'error';

const verdicts: Verdict[] = [];
let unfinished = 0;

async function work(): Promise<void> {
  for (let subject = queue.shift(); subject; subject = queue.shift()) {
    try {
      const { review, ...verdict } = await play(session, sandbox, subject);
      verdicts.push(verdict);
      const faults = faultsOf(verdict);
      const events = [verdict.stalled && 'stalled', verdict.stranded && 'stranded']
        .filter(Boolean)
        .join(', ');
      const evidence =
        faults.length > 0 || options.only
          ? [JSON.stringify(subject), ...predictionLines(review.foresight)]
          : [];
      console.log(
        [`${subject.name} ${subject.deed}${events && ` (${events})`}`, ...faults, ...evidence].join('\n    '),
      );
    } catch (error) {
      unfinished++;
      console.log(`${subject.name} ${subject.deed} did not finish: ${messageOf(error)}`);
    }
  }
}

await Promise.all(Array.from({ length: options.jobs }, work));
session.fleet.close();
await sandbox.stop();

const { text, passed } = summarise(verdicts, unfinished);
console.log(`\n${text}\n\nSeed ${options.seed}, ${Math.round((Date.now() - startedAt) / 1000)} s.`);
process.exit(passed ? 0 : 1);
