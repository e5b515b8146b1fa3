import { podClaimsOf, toClaimRequest, type PodClaim } from '@/lib/kube/claim';
import { listAt, stringAt, stringMapAt, valueAt, type Path } from '@/lib/base/path';
import type { KubeObject } from '@/lib/kube/object';
import { templateDemands } from '@/lib/kube/demands';
import type { Pod } from '@/lib/kube/pod';

/** A pod as the scheduler sees it, whether it exists or is yet to come. Pods are told apart by identity, not by name. */
export type SchedulingPod = Pick<Pod, 'name' | 'namespace' | 'labels' | 'demands' | 'claims' | 'startedAt'> &
  Partial<Pick<Pod, 'deleting' | 'owner'>>;

export const priorityOf = ({ demands }: SchedulingPod): number => demands.priority ?? 0;

const anew = (claim: PodClaim): PodClaim => (claim.template ? { ...claim, fresh: true } : claim);

/** The pod that its controller makes in its place: the same claims, but new ephemeral volumes. */
export function replacementOf({ name, namespace, labels, demands, claims }: SchedulingPod): SchedulingPod {
  return { name, namespace, labels, demands, claims: claims?.map(anew) };
}

/** One more pod from a pod template. `claimTemplates` are a StatefulSet's, which give each new replica its own claims. */
export function podFromTemplate(
  { name, namespace }: Pick<Pod, 'name' | 'namespace'>,
  template: unknown,
  claimTemplates: unknown[] = [],
): SchedulingPod {
  const labels = stringMapAt(template, ['metadata', 'labels']);
  const spec = valueAt(template, ['spec']);
  const nameOf = (claimTemplate: unknown): string | undefined =>
    stringAt(claimTemplate, ['metadata', 'name']);
  const overridden = claimTemplates.map(nameOf);
  const volumes = listAt(spec, ['volumes']).filter((each) => !overridden.includes(stringAt(each, ['name'])));
  const claims = [
    ...claimTemplates.map((each) => ({ name: `${nameOf(each)}-${name}`, template: toClaimRequest(each) })),
    ...(podClaimsOf({ volumes }, name) ?? []),
  ];
  return {
    name,
    namespace,
    labels,
    demands: templateDemands(spec, labels),
    claims: claims.length > 0 ? claims.map(anew) : undefined,
  };
}

/** In a CronJob, in any other workload, and in a Pod, which is its own template. */
const TEMPLATE_PATHS: Path[] = [['spec', 'jobTemplate', 'spec', 'template'], ['spec', 'template'], []];

export function podTemplatePathIn(object: unknown): Path | undefined {
  return TEMPLATE_PATHS.find((path) => listAt(object, [...path, 'spec', 'containers']).length > 0);
}

/** The pod that a workload would make next. */
export function nextPodOf(workload: Pick<KubeObject, 'metadata'>): SchedulingPod {
  const { name, namespace = 'default' } = workload.metadata;
  const template = valueAt(workload, podTemplatePathIn(workload) ?? []);
  return podFromTemplate({ name, namespace }, template, listAt(workload, ['spec', 'volumeClaimTemplates']));
}
