/** What a plan will do, from its writes alone, so that it holds for every kind of change. */
import type { Steps } from '@/lib/base/steps';
import type { Filter } from '@/lib/scheduling/filters/filter';
import { isAlarming, SEVERITIES } from '@/lib/plan/finding';
import { lossOf } from './consents';
import type { Foresight, Prediction } from './prediction';
import { departurePredictions } from './predictions/departures';
import { groupHoldPredictions } from './predictions/group-holds';
import { overviewOf } from './predictions/headline';
import { foreseePeak } from './predictions/peak';
import { foreseePods } from './predictions/pods';
import { topologyPredictions } from './predictions/topology';
import { uncheckedPools, uncheckedPrediction } from './predictions/unchecked';
import { losesUnnamedNodes, volumePredictions } from './predictions/volumes';
import { concernsPods, type Transition } from './transition';
import type { UnknownWorkloads, WorkloadView } from './workload-view';

/** Good news and plain information keep their order among themselves. */
function rankOf({ severity }: Prediction): number {
  return SEVERITIES.indexOf(severity === 'good' ? 'info' : severity);
}

/** Most changes touch neither a pod nor a volume, and their review reads none. */
export function needsWorkloadView(transition: Transition): boolean {
  return concernsPods(transition) || transition.groupChanges.some(losesUnnamedNodes);
}

/** `view` is given only for a transition that `needsWorkloadView`. Without `filters`, all of the scheduler's apply. */
export function* foresee(
  transition: Transition,
  view?: WorkloadView | UnknownWorkloads,
  filters?: readonly Filter[],
): Steps<Foresight> {
  const { groupChanges, sequences, uncounted, otherClusters } = transition;
  const pods = view && concernsPods(transition) ? yield* foreseePods(transition, view, filters) : undefined;
  const nodes = view && 'nodes' in view ? view.nodes : [];
  const peak = foreseePeak(groupChanges, nodes);
  const unchecked = [...(pods?.unchecked ?? []), ...uncheckedPools(transition), ...peak.unchecked];
  const ranked = [
    ...(view && 'nodes' in view ? volumePredictions(transition, view) : []),
    ...departurePredictions(transition, nodes),
    ...topologyPredictions(groupChanges),
    ...groupHoldPredictions(groupChanges, transition.now),
    ...(pods?.predictions ?? []),
    ...unchecked.map(uncheckedPrediction),
  ].sort((a, b) => rankOf(a) - rankOf(b));
  const worst = ranked.find(isAlarming);
  const { headline, context, predictions: machines } = overviewOf(transition, worst && lossOf(worst));
  const movesNodes =
    uncounted || otherClusters.length > 0 || sequences.some(({ group, exits }) => group ?? exits.length > 0);
  return {
    headline,
    context,
    severity: worst?.severity ?? (movesNodes ? 'info' : 'good'),
    predictions: [...ranked, ...machines, ...peak.predictions],
    unchecked,
    ...(pods?.picture && { picture: pods.picture }),
  };
}
