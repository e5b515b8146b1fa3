import { CLUSTER, findObject, MACHINE } from '@/lib/capi/api';
import { planDeletePod } from '@/lib/features/remedies/delete-pod';
import { planMarkOutOfService } from '@/lib/features/remedies/out-of-service';
import type { REMEDY_CHANGES } from '@/lib/features/remedies/schemas';
import { planSkipStep } from '@/lib/features/remedies/skip-step';
import { BUDGET, toBudget } from '@/lib/kube/budgets';
import { NODE } from '@/lib/kube/node';
import { isKubeError } from '@/server/kube/error';
import { PODS } from '@/server/readers/pod-watch';
import type { PlanContext, Planned, PlannersFor } from '@/server/changes/planner';
import { clientFor } from '@/server/changes/send';
import { readSnapshot } from '@/server/readers/snapshot';

async function skipStep(change: Parameters<typeof planSkipStep>[0], context: PlanContext): Promise<Planned> {
  const { session, cluster } = context;
  const snapshot = await readSnapshot(session, cluster);
  const ref = { ...MACHINE, name: change.machine, namespace: cluster.namespace };
  const machine = await clientFor(context, { on: 'management' }).get(ref);
  return {
    snapshot,
    proposal: planSkipStep(change, machine, findObject(snapshot.objects, { ...CLUSTER, ...cluster })),
  };
}

export const REMEDY_PLANNERS: PlannersFor<typeof REMEDY_CHANGES> = {
  async 'delete-pod'(change, context) {
    const client = clientFor(context, { on: 'workload' });
    const [pod, budgets] = await Promise.all([
      client.get({ ...PODS.kind, ...change.pod }),
      client.list(BUDGET, { namespace: change.pod.namespace }).catch((error: unknown) => {
        if (!isKubeError(error, 403)) throw error;
        return undefined;
      }),
    ]);
    return { proposal: planDeletePod(change, pod, budgets?.map(toBudget)) };
  },

  'skip-drain': skipStep,
  'skip-volume-wait': skipStep,

  async 'mark-out-of-service'({ node: name }, context) {
    const node = await clientFor(context, { on: 'workload' }).get({ ...NODE, name });
    return { proposal: planMarkOutOfService(name, node) };
  },
};
