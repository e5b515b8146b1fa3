import { isOwnerMark } from '@/lib/kube/gitops';
import { inDomain } from '@/lib/kube/names';
import type { KubeObject, ObjectMeta, StringMap } from '@/lib/kube/object';
import { templateNameLimit } from '@/lib/providers';
import { CREATED_BY, createdBy, readStored } from '@/lib/base/stored';
import { LABEL } from './api';

/** Whether a label or annotation says who owns or made an object, which is not true of its copy. */
function isProvenance(key: string): boolean {
  return (
    isOwnerMark(key) ||
    inDomain(key, 'topology.cluster.x-k8s.io') ||
    key.startsWith('cluster.x-k8s.io/cloned-from-')
  );
}

export function withoutProvenance(map: StringMap = {}): StringMap {
  return Object.fromEntries(Object.entries(map).filter(([key]) => !isProvenance(key)));
}

export interface Birth {
  cluster: KubeObject;
  changeId: string;
}

/** The metadata of an object that a change creates for a cluster. */
export function newMetadata(
  name: string,
  { cluster, changeId }: Birth,
  source?: Partial<ObjectMeta>,
): ObjectMeta {
  return {
    name,
    namespace: cluster.metadata.namespace,
    labels: { ...withoutProvenance(source?.labels), [LABEL.cluster]: cluster.metadata.name },
    annotations: {
      ...withoutProvenance(source?.annotations),
      ...createdBy(changeId),
    },
  };
}

/** The same change always yields the same name. */
function copyName(kind: string, groupName: string, changeId: string): string {
  const suffix = `-${changeId.slice(0, 6)}`;
  // The strictest provider wants a letter first, and no dots.
  const stem = groupName.replaceAll('.', '-').replace(/^(?=\d)/, 'g');
  return stem.slice(0, Math.min(templateNameLimit(kind), 63) - suffix.length).replace(/-+$/, '') + suffix;
}

export function isCopyFor({ kind, metadata }: KubeObject, groupName: string): boolean {
  const change = readStored(CREATED_BY, metadata.annotations)?.change;
  return !!change && metadata.name === copyName(kind, groupName, change);
}

export function copyTemplate(template: KubeObject, groupName: string, birth: Birth): KubeObject {
  const { apiVersion, kind, metadata, spec } = template;
  const name = copyName(kind, groupName, birth.changeId);
  return { apiVersion, kind, metadata: newMetadata(name, birth, metadata), spec };
}
