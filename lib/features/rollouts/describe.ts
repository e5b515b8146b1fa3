/** The rows of a review's table. */
import { uniqBy } from 'es-toolkit';
import type { Pause } from '@/lib/capi/pause';
import type { FieldChange } from '@/lib/plan/proposal';

const isInTopology = ({ path }: Pause): boolean => path.includes('topology');

function pauseLabel(pause: Pause): string {
  const { reach, object } = pause;
  if (reach === 'rollout') return 'Rollout';
  return `${object.kind} ${object.metadata.name}${isInTopology(pause) ? ', entry in the topology' : ''}`;
}

/** A Cluster can be paused by a field and by an annotation at once, which makes one row. */
export function pauseRows(pauses: Pause[], paused: boolean): FieldChange[] {
  const [before, after] = paused ? ['running', 'paused'] : ['paused', 'running'];
  return uniqBy(pauses, (pause) => [pause.reach, pause.object.kind, pause.object.metadata.name].join()).map(
    (pause) => ({ label: pauseLabel(pause), before, after }),
  );
}

export function restartRow(before: string | undefined, after: string): FieldChange {
  return { label: 'Replace machines older than', before: before ?? 'not set', after };
}
