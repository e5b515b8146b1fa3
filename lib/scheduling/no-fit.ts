/** Why no node takes a pod, as data. */
import { dequal as equal } from 'dequal';
import { minBy, sumBy } from 'es-toolkit';
import type { Misfit } from './fit';

export type NoFitReason =
  | { kind: 'no-nodes' }
  | {
      kind: 'closest-node';
      /** What keeps the pod off the node that comes closest to taking it. */
      misfits: Misfit[];
      /** The volume, or the rule about other pods, that alone keeps it off a node with room. */
      elsewhere?: Misfit;
    };

/** How far a node is from taking the pod. A node that the pod does not ask for is the farthest. */
const DISTANCE: Record<Misfit['kind'], number> = {
  resource: 1,
  pods: 1,
  port: 1,
  'volume-limit': 1,
  spread: 4,
  'pod-anti-affinity': 4,
  repelled: 4,
  'claim-in-use': 4,
  claim: 4,
  cordon: 10,
  'pod-affinity': 20,
  'no-volume': 20,
  'spread-key': 20,
  'volume-affinity': 20,
  'volume-zone': 20,
  taint: 100,
  selector: 1000,
  affinity: 1000,
};

function distanceOf(misfit: Misfit): number {
  return DISTANCE[misfit.kind] + (misfit.kind === 'resource' ? 1 - misfit.free / misfit.wanted : 0);
}

/** Reasons that neither the pod's node selector nor a node's page gives away. */
const HIDDEN: ReadonlySet<Misfit['kind']> = new Set([
  'spread',
  'spread-key',
  'pod-affinity',
  'pod-anti-affinity',
  'repelled',
  'no-volume',
  'volume-affinity',
  'volume-zone',
] as const);

/** Replicas that repel each other would otherwise give that reason twice, once from each side. */
function withoutEchoes(misfits: Misfit[]): Misfit[] {
  const own = misfits.flatMap((misfit) => (misfit.kind === 'pod-anti-affinity' ? misfit.term : []));
  return misfits.filter(
    (misfit) => misfit.kind !== 'repelled' || !own.some((term) => equal(term, misfit.term)),
  );
}

/** `byNode` holds the misfits of each node. */
export function whyNoNodeFits(byNode: Misfit[][]): NoFitReason {
  const closest = minBy(byNode, (misfits) => sumBy(misfits, distanceOf));
  if (!closest) return { kind: 'no-nodes' };
  // How full a node is does not matter to a pod that may not run there.
  const rules = closest.filter(({ kind }) => DISTANCE[kind] > 1);
  const isNews = ({ kind }: Misfit): boolean =>
    HIDDEN.has(kind) && !closest.some((each) => each.kind === kind);
  const elsewhere = byNode.find(
    (misfits) => misfits.every(({ kind }) => HIDDEN.has(kind)) && misfits.some(isNews),
  );
  return {
    kind: 'closest-node',
    misfits: withoutEchoes(rules.length > 0 ? rules : closest),
    ...(elsewhere && { elsewhere: elsewhere.find(isNews) }),
  };
}
