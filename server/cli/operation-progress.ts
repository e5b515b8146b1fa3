/** Runs an operation in this process, unless a console holds it, and prints how it goes. */
import { setTimeout as sleep } from 'node:timers/promises';
import { isOver } from '@/lib/features/operations/schedule';
import type { OperationView, StepView } from '@/lib/features/operations/view';
import { describeStanding } from '@/lib/features/operations/wording/progress';
import { parseClusterKey } from '@/lib/kube/cluster-ref';
import { getOperation } from '@/server/changes/operations/records';
import { OperationRunner } from '@/server/changes/operations/runner';
import type { Session } from '@/server/fleet/session';
import { listOperations } from '@/server/queries/operations/operations';
import { diagnosisLines } from './diagnosis-text';
import { printable } from './review-text';

const POLL_MS = 500;

interface Output {
  say(line: string): Promise<void>;
  warn(text: string): Promise<void>;
}

async function haltLines(session: Session, { cluster, group, title, halt }: StepView): Promise<string[]> {
  if (!halt) return [];
  const diagnose =
    group && halt.kind === 'stalled' && (await diagnosisLines(session, parseClusterKey(cluster)));
  return [
    `${cluster}: ${title}. ${halt.message}`,
    ...halt.details.map((detail) => `  ${detail}`),
    ...(diagnose ? diagnose(group) : []),
  ];
}

/** In a halted operation, the other steps that are under way are still followed to their end. */
function isAtRest({ phase, steps, distrust }: OperationView): boolean {
  if (phase !== 'halted') return phase === 'succeeded' || phase === 'cancelled';
  return !!distrust || steps.every((step) => step.halt ?? (step.phase === 'pending' || isOver(step)));
}

async function untilAtRest(session: Session, id: string, { say }: Output): Promise<OperationView> {
  const printed = new Map<number, string>();
  for (; ; await sleep(POLL_MS)) {
    const view = (await listOperations(session, { q: id, offset: 0, limit: 5000 })).items.find(
      (each) => each.id === id,
    );
    // The watch may not have it yet. This throws if it is really gone.
    if (!view) await getOperation(session, id);
    for (const step of view?.steps.filter(({ phase, waitsFor }) => phase !== 'pending' || waitsFor) ?? []) {
      const line = `${step.cluster}: ${step.title}: ${describeStanding(step)}${step.phase === 'proposed' ? ` of ${step.pullRequest}` : ''}`;
      if (printed.get(step.index) !== line) await say(line);
      printed.set(step.index, line);
    }
    if (view && isAtRest(view)) return view;
  }
}

/** Resolves to the exit code. */
export async function followOperation(session: Session, id: string, output: Output): Promise<number> {
  const { approvedUntil } = await getOperation(session, id);
  const runner = session.settings.readOnly ? undefined : new OperationRunner(session, id);
  try {
    let view = await untilAtRest(session, id, output);
    // Right after a Resume, the watch may still show the halt.
    while (view.phase === 'halted' && !view.distrust && (view.approvedUntil ?? '') < approvedUntil)
      view = await untilAtRest(session, id, output);
    if (view.phase === 'succeeded')
      return await output.say(`The operation ${id} has succeeded.`).then(() => 0);
    const halts = await Promise.all(view.steps.map((step) => haltLines(session, step)));
    const lines =
      view.phase === 'cancelled'
        ? [`The operation ${id} was cancelled by ${view.cancelledBy}.`]
        : [
            `The operation ${id} has halted.`,
            ...halts.flat(),
            view.distrust ?? `To go on, run: nodedeck operation resume ${id} --wait`,
          ];
    await output.warn(printable(`${lines.join('\n')}\n`));
    return 1;
  } finally {
    await runner?.stop();
  }
}
