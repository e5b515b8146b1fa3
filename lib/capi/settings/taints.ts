import { isTopology, type Group } from '@/lib/capi/group';
import type { Path } from '@/lib/base/path';
import { taintsAt, type Taint } from '@/lib/kube/taints';
import { homeValue, missingFromSchema, setAtHome } from './home';
import { kubeadmConfigOf, kubeadmUnsupported, setKubeadmList } from './kubeadm';
import { notOffered, type Setting } from './setting';
import { groupTaintSchema, type GroupTaint } from './value-types';

const groupTaintsSchema = groupTaintSchema.array();

export const TAINT_GATE_OFF =
  'The feature gate MachineTaintPropagation is off. Turn it on with --feature-gates=MachineTaintPropagation=true on the Cluster API controller, or EXP_MACHINE_TAINT_PROPAGATION=true for clusterctl.';

function taintsPath(group: Group): Path {
  return isTopology(group) ? ['taints'] : ['template', 'spec', 'taints'];
}

/** Cluster API refuses `value: ""`. */
function stored<T extends Taint>({ value, ...taint }: T): object {
  return value ? { ...taint, value } : taint;
}

/** Taints that Cluster API puts on the nodes in place. */
export const taints: Setting<GroupTaint[]> = {
  read: ({ group }) => groupTaintsSchema.safeParse(homeValue(group, taintsPath(group))).data ?? [],
  unsupported({ group }, snapshot) {
    if (group.role !== 'worker') return notOffered(group);
    const missing = missingFromSchema(group, taintsPath(group), snapshot);
    const release = isTopology(group) ? '1.13' : '1.12';
    return missing && { ...missing, needs: { release, featureGate: 'MachineTaintPropagation' } };
  },
  write: (editor, list) =>
    setAtHome(editor, taintsPath(editor.group), list.length > 0 ? list.map(stored) : undefined),
};

const AT_JOIN: Path = ['joinConfiguration', 'nodeRegistration', 'taints'];

/** Taints that a node registers with. They work on every release, at the price of a rollout. */
export const joinTaints: Setting<Taint[]> = {
  read: (scope) => taintsAt(kubeadmConfigOf(scope), AT_JOIN),
  unsupported: (scope, snapshot) =>
    scope.group.role === 'worker' ? kubeadmUnsupported(scope, snapshot) : notOffered(scope.group),
  write: (editor, list) => setKubeadmList(editor, AT_JOIN, list.map(stored)),
};
