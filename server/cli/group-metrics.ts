/** The state of every group, for Prometheus. It comes from the management cluster alone. */
import { Gauge, type Registry } from 'prom-client';
import { machinesOf } from '@/lib/capi/group';
import { desiredOf } from '@/lib/capi/settings/scaling';
import { readyByMachines } from '@/lib/features/groups/fleet-row';
import { clusterKey } from '@/lib/kube/cluster-ref';
import type { Runtime, Session } from '@/server/fleet/session';
import { readManagement } from '@/server/readers/management';
import { readStalls } from '@/server/readers/stalls';

/** Gives the function that brings the gauges up to date. What is not known has no series. */
export function groupGauges(runtime: Runtime, registry: Registry): () => Promise<void> {
  const session: Session = { ...runtime, caller: { kind: 'console' } };
  const gauge = (name: string, help: string, ...labels: string[]): Gauge =>
    new Gauge({ name, help, labelNames: ['cluster', 'group', ...labels], registers: [registry] });
  const ready = gauge('nodedeck_group_ready', 'The machines of a group whose nodes are Ready.');
  const desired = gauge('nodedeck_group_desired', 'The machines that a group asks for.');
  const outdated = gauge(
    'nodedeck_group_outdated',
    'The machines of a group that a rollout has yet to replace.',
  );
  const stalled = gauge(
    'nodedeck_group_stalled',
    '1 with its cause while a group is stalled, and else 0.',
    'cause',
  );

  return async () => {
    const { clusters, state } = await readManagement(session);
    const current = state.status === 'stale' ? [] : clusters;
    const stalls = await Promise.all(current.map((view) => readStalls(session, view)));
    for (const each of [ready, desired, outdated, stalled]) each.reset();
    for (const [index, { ref, groups, machines }] of current.entries()) {
      if (!machines) continue;
      for (const group of groups) {
        const labels = { cluster: clusterKey(ref), group: group.name };
        const [wanted, stall] = [desiredOf(group), stalls[index]?.get(group)];
        ready.set(labels, readyByMachines(group, machines) ?? 0);
        if (wanted !== null) desired.set(labels, wanted);
        outdated.set(labels, machinesOf(group, machines).filter((machine) => machine.outdated).length);
        stalled.set({ ...labels, cause: stall?.cause ?? '' }, stall ? 1 : 0);
      }
    }
  };
}
