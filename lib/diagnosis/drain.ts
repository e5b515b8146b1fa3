/** What holds up the drain of a machine that is being deleted. */
import type { Deletion } from '@/lib/capi/deletion';
import { heldPodsIn, type HeldPod } from '@/lib/capi/messages';
import { COSTS } from '@/lib/changes/remedy/costs';
import { nameList } from '@/lib/text';
import { PATIENCE, quote, type Observation, type Remedy } from './diagnosis';
import type { Facts, Patient } from './facts';
import { finalizerEvidence, heldFinalizers } from './finalizers';
import { deletePod, markOutOfService, skipDrain } from './remedies';

interface Holder extends HeldPod {
  finalizers: string[];
}

type Root = Pick<Observation, 'cause' | 'severity' | 'nextStep'> & { clause: string };

/** "pod a", "pods a and b". */
function listed(noun: string, names: string[]): string {
  const distinct = [...new Set(names)];
  return `${noun}${distinct.length > 1 ? 's' : ''} ${nameList(distinct, 3)}`;
}

function podList(pods: Holder[]): string {
  return listed(
    'pod',
    pods.map(({ namespace, name }) => `${namespace}/${name}`),
  );
}

/** What will not pass by itself comes first. */
const ROOTS: [applies: (pod: Holder) => boolean, explain: (pods: Holder[]) => Root][] = [
  [
    ({ why }) => why === 'budget',
    (pods) => {
      const budgets = pods.flatMap(({ namespace, budget }) => (budget ? `${namespace}/${budget}` : []));
      return {
        cause: 'drain-budget',
        severity: 'warning',
        clause: `is held by ${budgets.length > 0 ? listed('budget', budgets) : 'a disruption budget'} on ${podList(pods)}`,
        nextStep:
          'Give the budget room: add a replica, repair those that are not Ready, or relax the budget. The drain then goes on by itself.',
      };
    },
  ],
  [
    ({ finalizers }) => finalizers.length > 0,
    (pods) => ({
      cause: 'drain-finalizer',
      severity: 'warning',
      clause: `is held by ${listed(
        'finalizer',
        pods.flatMap(({ finalizers }) => finalizers),
      )} on ${podList(pods)}`,
      nextStep: 'Check the controller that owns the finalizer. It removes it once its clean-up is done.',
    }),
  ],
  [
    ({ why }) => why === 'refused',
    (pods) => ({
      cause: 'drain-pod',
      severity: 'warning',
      clause: `is held by ${podList(pods)}, whose eviction fails`,
      nextStep: "Remove what the API server's answer names. The eviction is tried again by itself.",
    }),
  ],
  [
    ({ why }) => why === 'completion',
    (pods) => ({
      cause: 'drain-pod',
      severity: 'info',
      clause: `waits for ${podList(pods)} to complete`,
      nextStep:
        'Let it finish. The label cluster.x-k8s.io/drain=wait-completed or a MachineDrainRule asks for this wait.',
    }),
  ],
  [
    ({ why }) => why === 'stopping',
    (pods) => ({
      cause: 'drain-pod',
      severity: 'info',
      clause: `waits for ${podList(pods)} to stop`,
      nextStep: "Wait for the end of its grace period. If that has passed, check the node's kubelet.",
    }),
  ],
];

/** Deleting a pod again does not make it stop sooner. */
function podRemedy(pod: Holder, node: string): Remedy[] {
  if (pod.why !== 'stopping') return [deletePod(pod, node, COSTS.deletePod)];
  return pod.finalizers.length > 0 ? [deletePod(pod, node, COSTS.removeFinalizers)] : [];
}

export function heldDrain(
  patient: Patient,
  { since, condition }: Deletion,
  facts: Facts,
): Observation | undefined {
  const { machine, ref, name, node } = patient;
  const holders = heldPodsIn(condition?.message).map((held): Holder => {
    const pod = held.why === 'stopping' ? facts.pod(held.namespace, held.name) : undefined;
    return { ...held, finalizers: pod ? heldFinalizers(pod, facts.now) : [] };
  });
  const [applies, explain] = ROOTS.find(([test]) => holders.some(test)) ?? [];
  if (!applies || !explain) return undefined;
  const { clause, ...root } = explain(holders.filter(applies));
  return {
    ...root,
    summary: `Drain of ${name} ${clause}`,
    since,
    patienceMs: PATIENCE.moment,
    blocks: true,
    evidence: [
      ...quote(ref, [condition]),
      ...holders.flatMap((pod) => finalizerEvidence(pod, pod.finalizers)),
    ],
    remedies: [
      ...holders.flatMap((pod) => podRemedy(pod, name)),
      ...markOutOfService(node),
      skipDrain(machine),
    ],
  };
}
