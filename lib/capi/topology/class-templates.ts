/** The templates of a ClusterClass from which a cluster's objects are made. */
import { compact } from 'es-toolkit';
import { valueAt, type Path } from '@/lib/base/path';
import type { KubeObject, ObjectRef } from '@/lib/kube/object';
import { classRefOf, findObject, referenceAt } from '@/lib/capi/api';
import { isTopology, type Group } from '@/lib/capi/group';
import type { Scope } from '@/lib/capi/settings/setting';

/** What a template makes for a group. For a control plane, `configuration` is the control plane's own object. */
export const TEMPLATE_ROLES = ['machine', 'configuration'] as const;
export type TemplateRole = (typeof TEMPLATE_ROLES)[number];

/** v1beta1 calls a reference `ref`, and keeps those of a worker class under `template`. */
function templateRefIn(
  clusterClass: KubeObject | undefined,
  part: unknown,
  path: Path,
): ObjectRef | undefined {
  const holder = valueAt(part, path) ?? valueAt(part, ['template', ...path]);
  const ref = valueAt(holder, ['templateRef']) ?? valueAt(holder, ['ref']);
  return clusterClass && referenceAt({ ...clusterClass, ref }, ['ref']);
}

function pathOf({ role }: Group, template: TemplateRole): Path {
  if (role === 'control-plane') return template === 'machine' ? ['machineInfrastructure'] : [];
  return [template === 'machine' ? 'infrastructure' : 'bootstrap'];
}

export function classTemplateRef({ group, objects }: Scope, template: TemplateRole): ObjectRef | undefined {
  const clusterClass = findObject(objects, classRefOf(group.cluster));
  return templateRefIn(clusterClass, group.home.classPart, pathOf(group, template));
}

/** The template of the provider's cluster object, which makes no machine. */
export function clusterTemplateRef(clusterClass: KubeObject | undefined): ObjectRef | undefined {
  return templateRefIn(clusterClass, clusterClass?.spec, ['infrastructure']);
}

/** The class and all of its templates that these groups need, as far as `objects` tell. */
export function classSourcesOf(groups: Group[], objects: KubeObject[]): ObjectRef[] {
  return groups.filter(isTopology).flatMap((group) => {
    const classRef = classRefOf(group.cluster);
    return compact([
      classRef,
      clusterTemplateRef(findObject(objects, classRef)),
      ...TEMPLATE_ROLES.map((role) => classTemplateRef({ group, objects }, role)),
    ]);
  });
}
