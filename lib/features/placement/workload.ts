/** The kinds that have a pod template, and the little that placement needs of them. */
import { z } from 'zod';
import { splitApiVersion, type GroupKind, type KubeObject, type StringMap } from '@/lib/kube/object';
import { stringMapAt, valueAt, withValue, type Path } from '@/lib/base/path';
import { preferencesOf, requiredTermsOf } from '@/lib/kube/node-terms';
import { tolerationsOf, type Toleration } from '@/lib/kube/tolerations';
import type { Affinity } from './rule';
import { workloadRecordOf, type Stored, type WorkloadRecord } from './stored';

export const WORKLOAD_KINDS = ['Deployment', 'StatefulSet', 'DaemonSet', 'CronJob'] as const;
export type WorkloadKind = (typeof WORKLOAD_KINDS)[number];

export const NAMESPACE_KIND: GroupKind = { group: '', kind: 'Namespace' };

export const workloadIdSchema = z.object({ kind: z.enum(WORKLOAD_KINDS), name: z.string().min(1) });
export type WorkloadId = z.infer<typeof workloadIdSchema>;

/** What a pod template says about nodes. The rest, which holds environment values, is not kept. */
export interface Template {
  affinity: Affinity;
  nodeSelector: StringMap;
  tolerations: Toleration[];
}

export interface Workload extends WorkloadId, Template {
  record: Stored<WorkloadRecord>;
}

export function groupKindOf(kind: WorkloadKind): GroupKind {
  return { group: kind === 'CronJob' ? 'batch' : 'apps', kind };
}

/** Other API groups have a StatefulSet or a DaemonSet too. */
export function isWorkload({ apiVersion, kind }: KubeObject): boolean {
  return WORKLOAD_KINDS.some(
    (known) => known === kind && groupKindOf(known).group === splitApiVersion(apiVersion).group,
  );
}

export function podSpecPath({ kind }: KubeObject): Path {
  return kind === 'CronJob'
    ? ['spec', 'jobTemplate', 'spec', 'template', 'spec']
    : ['spec', 'template', 'spec'];
}

export function toWorkload(object: KubeObject): Workload {
  const podSpec = valueAt(object, podSpecPath(object));
  return {
    kind: object.kind as WorkloadKind,
    name: object.metadata.name,
    affinity: { required: requiredTermsOf(podSpec) ?? [], preferred: preferencesOf(podSpec) },
    nodeSelector: stringMapAt(podSpec, ['nodeSelector']),
    tolerations: tolerationsOf(podSpec),
    record: workloadRecordOf(object),
  };
}

/** The object with only the parts that placement writes, so that no diff can show an environment value. */
export function schedulingPartOf(object: KubeObject): KubeObject {
  const { apiVersion, kind, metadata } = object;
  const path = podSpecPath(object);
  return ['affinity', 'nodeSelector', 'tolerations'].reduce<KubeObject>(
    (part, field) => withValue(part, [...path, field], valueAt(object, [...path, field])),
    withValue({ apiVersion, kind, metadata }, path, {}),
  );
}

export function labelOf({ kind, name }: { kind: string; name: string }): string {
  return `${kind} ${name}`;
}
