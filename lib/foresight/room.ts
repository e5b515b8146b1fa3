/** Pods that find no node, and why. */
import { distinct, groupBy } from '@/lib/collections';
import { misfitsOf } from '@/lib/scheduling/fit';
import { describeClosest } from '@/lib/scheduling/reasons';
import { count, nameList } from '@/lib/text';
import { few } from './phrases';
import type { Mover } from './movers';
import { predict, type Prediction } from './prediction';
import type { Outcome } from './rehearsal';
import type { Stage } from './stage';

/** A reason takes a look at every node, so only this many workloads get one. */
const MOST_EXPLAINED = 20;

interface Shortfall {
  workload: string;
  sample: Mover;
  /** How many of its pods found no node, in the best rehearsal and in the worst. */
  fewest: number;
  most: number;
  reason: string;
}

function shortfallsOf(outcomes: Outcome[], pick: (outcome: Outcome) => Mover[]): Shortfall[] {
  const tallies = outcomes.map((outcome) => groupBy(pick(outcome), ({ workload }) => workload));
  const workloads = distinct(tallies.flatMap((tally) => [...tally.keys()]));
  const shortfalls = workloads.flatMap((workload, index) => {
    const counts = tallies.map((tally) => tally.get(workload)?.length ?? 0);
    const worst = counts.indexOf(Math.max(...counts));
    const [sample] = tallies[worst]?.get(workload) ?? [];
    if (!sample) return [];
    const seats = index < MOST_EXPLAINED ? outcomes[worst]?.seats : undefined;
    const misfits = seats?.map(({ host, load }) => misfitsOf(sample.pod.demands, host, load));
    const reason = misfits ? describeClosest(misfits) : 'finds no node';
    return { workload, sample, reason, fewest: Math.min(...counts), most: Math.max(...counts) };
  });
  return shortfalls.sort((a, b) => b.fewest - a.fewest);
}

function podRange(fewest: number, most: number): string {
  return `${fewest === most ? '' : fewest > 0 ? `${fewest} to ` : 'up to '}${count(most, 'pod')}`;
}

function lineOf({ workload, sample, fewest, most, reason }: Shortfall): string {
  return `${sample.kind} ${workload}, ${podRange(fewest, most)}: ${reason}`;
}

/** One workload is named with its reason, and several without. */
function blame(shortfalls: Pick<Shortfall, 'workload' | 'reason'>[]): string {
  const [only] = shortfalls;
  return only && shortfalls.length === 1
    ? `${only.workload} ${only.reason}`
    : few(shortfalls.map(({ workload }) => workload));
}

/** Where no autoscaler is known to run, the rehearsals added no node for it. */
function autoscalerHint({ elastic, autoscalerRuns }: Stage, shortfalls: Shortfall[]): string {
  if (autoscalerRuns) return ' The autoscaler cannot make enough room.';
  const groups = elastic
    .filter((source) => {
      const { host, load } = source.seat(0);
      return shortfalls.some(({ sample }) => misfitsOf(sample.pod.demands, host, load).length === 0);
    })
    .map(({ group }) => group);
  if (groups.length === 0) return '';
  const doubt = autoscalerRuns === false ? 'none seems to run' : 'Nodedeck cannot see whether one runs';
  return ` An autoscaler could make room in ${few(groups)}, but ${doubt}.`;
}

export function strandedPrediction(
  stage: Stage,
  outcomes: Outcome[],
  chosen: boolean,
): Prediction | undefined {
  const shortfalls = shortfallsOf(outcomes, ({ stranded }) => stranded);
  if (shortfalls.length === 0) return undefined;
  const totals = outcomes.map(({ stranded }) => stranded.length);
  const fewest = chosen ? Math.min(...totals) : 0;
  const fate = `${podRange(fewest, Math.max(...totals))} ${fewest > 0 ? 'will' : 'may'} stay Pending`;
  const lead = fate.replace(/^up/, 'Up');
  return predict(
    'stranded',
    fewest > 0 ? 'danger' : 'warning',
    `${lead}: ${blame(shortfalls)}.${autoscalerHint(stage, shortfalls)}`,
    {
      details: shortfalls.length > 1 ? shortfalls.map(lineOf) : [],
      subjects: shortfalls.map(({ workload }) => workload),
      loss: fate,
    },
  );
}

export function autoscalerPrediction([outcome]: Outcome[]): Prediction | undefined {
  if (!outcome || outcome.grown.size === 0) return undefined;
  const growth = [...outcome.grown].map(([group, nodes]) => `${count(nodes, 'node')} to ${group}`);
  const message = `The autoscaler can make room by adding ${nameList(growth)}. Until then, some pods are Pending.`;
  return predict('autoscaler', 'info', message, { subjects: [...outcome.grown.keys()] });
}

export function cannotReturnPrediction(movers: Mover[], outcomes: Outcome[]): Prediction | undefined {
  // A DaemonSet's pod has no other node to try.
  const daemons = groupBy(
    movers.filter(({ fate, cause }) => fate === 'barred' && cause),
    ({ workload }) => workload,
  );
  const shortfalls = [
    ...shortfallsOf(outcomes, ({ cannotReturn }) => cannotReturn),
    ...[...daemons].flatMap(([workload, [sample, ...others]]) =>
      sample
        ? { workload, sample, reason: sample.cause ?? '', fewest: others.length + 1, most: others.length + 1 }
        : [],
    ),
  ];
  if (shortfalls.length === 0) return undefined;
  const subject = shortfalls.length === 1 ? '1 workload keeps' : `${shortfalls.length} workloads keep`;
  return predict(
    'cannot-return',
    'warning',
    `${subject} running, but could not come back after a restart: ${blame(shortfalls)}.`,
    {
      details: shortfalls.length > 1 ? shortfalls.map(lineOf) : [],
      subjects: shortfalls.map(({ workload }) => workload),
    },
  );
}
