/** Facts that many scenarios share. */
import type { DataGap } from '@/lib/foresight/workload-view';
import type { Taint } from '@/lib/kube/taints';
import type { GroupFacts } from './groups';
import type { ChangeFacts } from './scenario';

export const DRAIN: ChangeFacts = { drains: ['web-1'] };
export const ROLLOUT: ChangeFacts = { groups: { web: { image: 'new' } } };
export const changeWeb = (facts: Partial<GroupFacts>): ChangeFacts => ({ groups: { web: facts } });

/** Its machines were made in the same second, so it cannot be known which is the oldest and goes first. */
export const TIED_WEB: GroupFacts = { name: 'web', spec: { deletion: { order: 'Oldest' } } };
export const SCALE_DOWN = changeWeb({ replicas: 1 });

export const ON_DELETE = { rollout: { strategy: { type: 'OnDelete' } } };
export const rollingUpdate = (
  maxSurge: number | string,
  maxUnavailable: number | string,
): GroupFacts['spec'] => ({
  rollout: { strategy: { type: 'RollingUpdate', rollingUpdate: { maxSurge, maxUnavailable } } },
});
export const drainTimeout = (nodeDrainTimeoutSeconds: number): GroupFacts['spec'] => ({
  template: { spec: { deletion: { nodeDrainTimeoutSeconds } } },
});

export const NO_SCHEDULE: Taint = { key: 'dedicated', value: 'batch', effect: 'NoSchedule' };
export const NO_EXECUTE: Taint = { ...NO_SCHEDULE, effect: 'NoExecute' };
export const TOLERANT = { tolerations: [{ key: 'dedicated', operator: 'Exists' }] };
export const GOLD = { 'node.cluster.x-k8s.io/tier': 'gold' };
export const LOCAL_DATA = { volumes: [{ name: 'scratch', emptyDir: {} }] };
export const CLAIMED_VOLUME = { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] };

export const FORBIDDEN: DataGap = { kind: 'not-listed', reason: 'You may not list them' };
