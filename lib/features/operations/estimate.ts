import { sumBy } from 'es-toolkit';
import { groupBy } from '@/lib/base/collections';
import { clusterKey } from '@/lib/kube/cluster-ref';
import type { Operation, Step } from './operation';
import { isOver } from './schedule';

/** Seconds and machines, as far as the step has got. A halted step tells nothing about the usual pace. */
function sampleOf({
  phase,
  halt,
  startedAt,
  endedAt,
  progress,
  machines,
  soakSeconds = 0,
  change,
}: Step): [number, number] {
  if (halt || !startedAt || change.type.endsWith('cordon-group')) return [0, 0];
  const since = (time: string): number => (Date.parse(time) - Date.parse(startedAt)) / 1000;
  if (phase === 'done' && endedAt && machines > 0) return [since(endedAt) - soakSeconds, machines];
  return progress?.done && !isOver({ phase }) ? [since(progress.at), progress.done] : [0, 0];
}

/** By the pace so far, without the waits for approvals and windows. `null` until a machine has been handled. */
export function secondsLeftOf({ steps }: Operation, now: number): number | null {
  const samples = steps.map(sampleOf);
  const handled = sumBy(samples, ([, machines]) => machines);
  if (handled === 0) return null;
  const perMachine = sumBy(samples, ([seconds]) => seconds) / handled;
  const leftOf = ({ phase, change, machines, progress, soakSeconds = 0, soakingSince }: Step): number => {
    const rolls =
      ['pending', 'applying', 'proposed', 'running'].includes(phase) && !change.type.endsWith('cordon-group');
    const soaked = soakingSince ? (now - Date.parse(soakingSince)) / 1000 : 0;
    return (
      (rolls ? Math.max(machines - (progress?.done ?? 0), 0) * perMachine : 0) +
      Math.max(soakSeconds - soaked, 0)
    );
  };
  const waves = groupBy(
    steps.filter((step) => !isOver(step)),
    ({ wave }) => wave,
    ({ cluster }) => clusterKey(cluster),
  );
  return Math.round(
    sumBy([...waves.values()], (lanes) =>
      Math.max(...[...lanes.values()].map((lane) => sumBy(lane, leftOf))),
    ),
  );
}
