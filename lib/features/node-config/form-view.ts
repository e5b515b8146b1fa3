/** What the forms and tables of Node Configuration are given. */
import { bootstrapRefOf, groupsOf, type GroupId } from '@/lib/capi/group';
import { NODE_CONFIG, readNodeConfig } from './bootstrap';
import type { NodeConfig } from './bootstrap/values';
import { kubeadmConfigOf } from '@/lib/capi/settings/kubeadm';
import type { SettingObstacle } from '@/lib/capi/settings/obstacle';
import type { Scope } from '@/lib/capi/settings/setting';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import { formTargetOf, type FormTarget } from './rules';
import type { KubeletConfigValues } from './schemas';
import type { Condition } from '@/lib/kube/conditions';
import { refOf, type KubeObject, type ObjectRef } from '@/lib/kube/object';
import { listAt, numberAt, valueAt } from '@/lib/base/path';
import { matchesPool, SELECTOR_PATH, latestCondition, valuesOf, winnerOn } from './openshift/kubelet-config';

export interface NodeConfigForm {
  group: GroupId;
  /** `yaml` is for another bootstrap provider. Null comes with an `obstacle`. */
  editor: 'kubeadm' | 'yaml' | null;
  obstacle: SettingObstacle | null;
  /** The object that holds the configuration. */
  source: ObjectRef | null;
  values: NodeConfig;
  target: FormTarget;
  /** The template's own commands, which stay as they are. */
  commands: { before: string[]; after: string[] };
  /** The other groups that can take the same edits. */
  others: GroupId[];
}

export function toNodeConfigForm(scope: Scope, snapshot: ClusterSnapshot): NodeConfigForm {
  const { group, objects } = scope;
  const [notKubeadm, notOther] = [NODE_CONFIG.kubelet, NODE_CONFIG.bootstrap].map((part) =>
    part.unsupported(scope, snapshot),
  );
  const commands = (list: string): string[] =>
    listAt(kubeadmConfigOf(scope), [list])
      .map(String)
      .filter((command) => !command.includes('/etc/nodedeck/'));
  const others = groupsOf(group.cluster, objects).filter(
    (other) =>
      other.home.object !== group.home.object &&
      !NODE_CONFIG.kubelet.unsupported({ group: other, objects }, snapshot),
  );
  return {
    group: { name: group.name, kind: group.kind },
    editor: notKubeadm ? (notOther ? null : 'yaml') : 'kubeadm',
    obstacle: (notKubeadm && notOther) ?? null,
    source:
      group.home.object === group.object
        ? (bootstrapRefOf(group) ?? refOf(group.object))
        : refOf(group.cluster),
    values: readNodeConfig(scope),
    target: formTargetOf(scope),
    commands: { before: commands('preKubeadmCommands'), after: commands('postKubeadmCommands') },
    others: notKubeadm ? [] : others.map(({ name, kind }) => ({ name, kind })),
  };
}

export interface KubeletConfigRow {
  name: string;
  uid: string | null;
  createdAt: string | null;
  values: KubeletConfigValues;
  /** The whole selector, which may have expressions besides the labels in `values`. */
  selector: unknown;
  pools: string[];
  /** Pools on which another comes after it. */
  overriddenOn: string[];
  condition: Condition | null;
}

export function toKubeletConfigRow(
  config: KubeObject,
  pools: KubeObject[],
  configs: KubeObject[],
): KubeletConfigRow {
  const matched = pools.filter((pool) => matchesPool(config, pool));
  const names = (list: KubeObject[]): string[] => list.map(({ metadata }) => metadata.name).sort();
  return {
    name: config.metadata.name,
    uid: config.metadata.uid ?? null,
    createdAt: config.metadata.creationTimestamp ?? null,
    values: valuesOf(config),
    selector: valueAt(config, SELECTOR_PATH) ?? null,
    pools: names(matched),
    overriddenOn: names(matched.filter((pool) => (winnerOn(pool, pools, configs) ?? config) !== config)),
    condition: latestCondition(config) ?? null,
  };
}

/** One of the operator's controller, daemon and server. */
export interface OperatorPart {
  name: string;
  ready: number | null;
  desired: number | null;
  problem: string | null;
}

export function toOperatorPart(name: string, workload: KubeObject | undefined): OperatorPart {
  if (!workload) return { name, ready: null, desired: null, problem: 'It does not exist.' };
  const counter = (...names: string[]): number =>
    names.map((each) => numberAt(workload, ['status', each])).find(Boolean) ?? 0;
  return {
    name,
    ready: counter('readyReplicas', 'numberReady'),
    desired: numberAt(workload, ['spec', 'replicas']) ?? counter('desiredNumberScheduled'),
    problem: null,
  };
}
