import { definesHealthCheck, type GroupSettings } from '@/sandbox/api/cluster';
import { withoutEmpty } from '@/sandbox/kube/json';

/** What holds for a group. Metadata and timeouts merge by key; all else in the entry replaces the class's block. */
export function effectiveSettings(fromClass: GroupSettings, entry: GroupSettings): GroupSettings {
  const healthCheck = [entry, fromClass].find(definesHealthCheck)?.healthCheck;
  return {
    metadata: {
      labels: { ...fromClass.metadata?.labels, ...entry.metadata?.labels },
      annotations: { ...fromClass.metadata?.annotations, ...entry.metadata?.annotations },
    },
    deletion: withoutEmpty({ ...fromClass.deletion, ...entry.deletion }),
    failureDomain: entry.failureDomain ?? fromClass.failureDomain,
    minReadySeconds: entry.minReadySeconds ?? fromClass.minReadySeconds,
    readinessGates: entry.readinessGates ?? fromClass.readinessGates,
    taints: entry.taints ?? fromClass.taints,
    rollout: entry.rollout ?? fromClass.rollout,
    healthCheck: healthCheck && { ...healthCheck, enabled: entry.healthCheck?.enabled ?? true },
  };
}
