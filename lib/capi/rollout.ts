import { valueAt } from '@/lib/kube/path';
import { classRefOf } from './api';
import { bootstrapRefOf, infrastructureRefOf, isTopology } from './group';
import { PLAIN, rolloutAfter } from './settings/plain';
import type { Scope } from './settings/setting';
import { variables, version } from './settings/topology';

/** The values whose change makes Cluster API replace a group's machines. All others change in place. */
export function rollingFields(scope: Scope): unknown[] {
  const { group } = scope;
  const common = [version.read(scope), PLAIN.failureDomain.read(scope), rolloutAfter.read(scope)];
  if (isTopology(group)) {
    return [
      ...common,
      classRefOf(group.cluster),
      valueAt(group.cluster, [...group.home.base, 'class']),
      variables.read(scope),
    ];
  }
  return [
    ...common,
    // Another API version of the same template rolls nothing.
    ...[infrastructureRefOf(group), bootstrapRefOf(group)].map((ref) => [ref?.group, ref?.kind, ref?.name]),
    valueAt(group.object, ['spec', 'template', 'spec', 'bootstrap', 'dataSecretName']),
    valueAt(group.object, ['spec', 'kubeadmConfigSpec']),
  ];
}
