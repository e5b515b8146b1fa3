/** What an action takes, and whether a caller's rules grant it. The API server still has the last word. */
import { CLUSTER, CORE_GROUP, KUBEADM_CONTROL_PLANE } from './api';
import type { GroupKind } from '@/lib/kube/object';

export interface Need {
  verb: 'create' | 'patch' | 'delete' | 'propose';
  /** Missing where it is not known, and then any group will do. */
  group?: string;
  resource: string;
  name?: string;
}

export interface Rights {
  rules: { verbs: string[]; apiGroups?: string[]; resources?: string[]; resourceNames?: string[] }[];
  /** False where an authoriser cannot list what it allows. Nothing is disabled then. */
  complete: boolean;
}

/** For kinds whose plural is regular, as Cluster API demands of its providers. */
export function need(verb: Need['verb'], { group, kind }: GroupKind, name?: string): Need {
  return { verb, group, name, resource: kind.toLowerCase() + (kind.endsWith('s') ? 'es' : 's') };
}

/** A topology's groups are all edited in the Cluster. */
export function groupNeed(
  verb: Need['verb'],
  group: { name?: string; kind: string; topology?: boolean },
  cluster: string,
): Need {
  if (group.topology) return need('patch', CLUSTER, cluster);
  if (group.kind.startsWith('Machine'))
    return need(verb, { group: CORE_GROUP, kind: group.kind }, group.name);
  const onControlPlane = need(verb, { ...KUBEADM_CONTROL_PLANE, kind: group.kind }, group.name);
  // Managed and hosted control planes live in other API groups.
  return group.kind === KUBEADM_CONTROL_PLANE.kind ? onControlPlane : { ...onControlPlane, group: undefined };
}

export function whyNotAllowed(
  { rules, complete }: Rights,
  { verb, group, resource, name }: Need,
): string | undefined {
  const covers = (listed: string[] | undefined, wanted: string): boolean =>
    !!listed?.some((each) => each === '*' || each === wanted);
  const granted = rules.some(
    ({ verbs, apiGroups, resources, resourceNames = [] }) =>
      covers(verbs, verb) &&
      (group === undefined || covers(apiGroups, group)) &&
      covers(resources, resource) &&
      (resourceNames.length === 0 || !name || resourceNames.includes(name)),
  );
  return granted || !complete
    ? undefined
    : `You may not ${verb} ${group ? `${resource}.${group}` : resource}.`;
}
