/** What a plan will do, from its writes alone, so that it holds for every kind of change. */
import { distinct } from '@/lib/collections';
import { nameList } from '@/lib/text';
import { holdPredictions } from './holds';
import { leadOf } from './lead';
import { few } from './phrases';
import { peakOutlook } from './peak';
import { podOutlook, unseenPods } from './pods';
import { isAlarming, SEVERITIES, type Foresight, type Prediction } from './prediction';
import type { Transition } from './transition';
import type { Blind, WorkloadView } from './view';

/** A MachinePool need not have Machines, and then only its provider knows which nodes go. */
function namelessLosses({ shifts }: Transition): string[] {
  const pools = shifts.filter(
    ({ effect, before }) => before?.group.role === 'pool' && effect?.removed && effect.going.length === 0,
  );
  return pools.length > 0
    ? [
        `Not checked: the effect on pods, since the provider chooses which nodes of ${few(pools.map(({ name }) => name))} go.`,
      ]
    : [];
}

/** `view` is needed only for a transition that `concernsPods`. */
export function foresee(transition: Transition, view?: WorkloadView | Blind): Foresight {
  const pods = view && ('reason' in view ? unseenPods(transition, view) : podOutlook(transition, view));
  const peak = peakOutlook(transition.shifts);
  const rank = ({ severity }: Prediction): number =>
    Math.min(SEVERITIES.indexOf(severity), SEVERITIES.indexOf('info'));
  const found = [...holdPredictions(transition.shifts), ...(pods?.predictions ?? [])].sort(
    (a, b) => rank(a) - rank(b),
  );
  const [worst] = found.filter(isAlarming);
  const { predictions: machines, ...lead } = leadOf(transition, worst);
  const eventful =
    transition.uncounted || transition.lanes.some(({ shift, exits }) => shift ?? exits.length > 0);
  return {
    ...lead,
    severity: worst?.severity ?? (eventful ? 'info' : 'good'),
    predictions: [...found, ...machines, ...peak.predictions],
    unchecked: [...(pods?.unchecked ?? []), ...namelessLosses(transition), ...peak.unchecked],
  };
}

/** The sentence to tick, if the change destroys anything. */
export function tickFor({ predictions }: Foresight): string | undefined {
  const losses = distinct(predictions.flatMap(({ loss }) => loss ?? []));
  return losses.length > 0 ? `I accept that ${nameList(losses, losses.length)}.` : undefined;
}
