/** What follows from an edit, beyond machines coming and going. */
import { dequal as equal } from 'dequal';
import { isTopology, standingMachines } from '@/lib/capi/group';
import { healthChecksOf, sharedWith } from '@/lib/capi/health-check';
import type { Machine } from '@/lib/capi/machine';
import { propagates } from '@/lib/capi/settings/node-metadata';
import type { Scope } from '@/lib/capi/settings/setting';
import type { GroupSettings, GroupTaint } from '@/lib/capi/settings/values';
import type { Plan } from '@/lib/changes/plan';
import { formatTaint, taintId } from '@/lib/kube/taints';
import { count, nameList } from '@/lib/text';
import { NO_AUTOSCALER, outsideRange, quorumAdvice, roundsToZero } from './advice';
import { SETTING_LABELS } from './describe';

/** What only a look beyond the cluster's own objects can tell. `undefined` is "could not find out". */
export interface Surroundings {
  autoscalerRuns?: boolean;
  /** Whether this is the management cluster itself. */
  managesItself?: boolean;
}

interface Edit extends Scope, Surroundings {
  before: GroupSettings;
  after: GroupSettings;
  machines: Machine[];
  hostsEtcd: boolean;
  warn(kind: string, message: string | undefined): void;
  note(kind: string, message: string | undefined): void;
}

function scaling({ group, before, after, autoscalerRuns, warn }: Edit): void {
  if (after.replicas === 0 && before.replicas && !after.autoscaling) {
    warn(
      'scale-to-zero',
      `${group.name} will have no nodes. Pods that can run nowhere else will stay Pending.`,
    );
  }
  if (!after.autoscaling || equal(before.autoscaling, after.autoscaling)) return;
  if (group.object?.metadata.uid)
    warn('outside-range', outsideRange(before.replicas, after.autoscaling, isTopology(group)));
  if (autoscalerRuns === false) warn('no-autoscaler', NO_AUTOSCALER);
}

function controlPlane({ group, before, after, hostsEtcd, managesItself, warn, note }: Edit): void {
  if (group.role !== 'control-plane' || after.replicas === null || after.replicas === before.replicas) return;
  const quorum = hostsEtcd ? quorumAdvice(after.replicas) : undefined;
  if (after.replicas > (before.replicas ?? 0)) return (after.replicas > 3 ? warn : note)('quorum', quorum);
  if (managesItself !== false) {
    const subject = managesItself
      ? 'This is the management cluster, and shrinking'
      : 'If this is the management cluster, shrinking';
    warn(
      'shrink-management',
      `${subject} its control plane can break it, along with the controllers that would repair it.`,
    );
  }
  warn(
    'shrink-control-plane',
    `Shrinking the control plane lowers its fault tolerance. ${quorum ?? ''}`.trim(),
  );
}

function metadataRoutes({ before, after, note }: Edit): void {
  if (!equal(before.roles, after.roles)) note('roles-in-place', 'Roles change on the nodes in place.');
  for (const [field, map] of [
    ['nodeLabels', 'labels'],
    ['nodeAnnotations', 'annotations'],
  ] as const) {
    const changed = Object.keys({ ...before[field], ...after[field] }).filter(
      (key) => before[field][key] !== after[field][key],
    );
    const [inPlace, atJoin] = [
      changed.filter((key) => propagates(map, key)),
      changed.filter((key) => !propagates(map, key)),
    ];
    const subject = (keys: string[]): string => `${SETTING_LABELS[field]} ${nameList(keys)}`;
    if (inPlace.length > 0) note('in-place', `${subject(inPlace)}: Cluster API changes the nodes in place.`);
    if (atJoin.length > 0)
      note(
        'at-join',
        `${subject(atJoin)}: set through the bootstrap template, which takes a rollout. Keys under node.cluster.x-k8s.io/ need none.`,
      );
  }
}

function taintFate(old: GroupTaint | undefined, next: GroupTaint | undefined, nodes: string): string {
  if (next?.propagation === 'Always') {
    return old?.propagation === 'OnInitialization'
      ? `is now kept on every node: any of ${nodes} that lacks it gets it in place.`
      : `is put on ${nodes} in place.`;
  }
  if (next) {
    return old?.propagation === 'Always'
      ? `stays on ${nodes}, but is no longer put back when someone removes it.`
      : `goes only on new nodes, and does not reach ${nodes} at all.`;
  }
  return old?.propagation === 'Always'
    ? `is removed from ${nodes} in place.`
    : `stays on any of ${nodes} that carries it. New nodes will not get it.`;
}

function taints({ before, after, machines, warn, note }: Edit): void {
  const nodes = `today's ${count(machines.filter(({ nodeName }) => nodeName).length, 'node')}`;
  if (!equal(before.joinTaints, after.joinTaints))
    note('taints-at-join', `Taints at join time reach ${nodes} by replacement.`);
  for (const id of new Set([...before.taints, ...after.taints].map(taintId))) {
    const [old, next] = [before.taints, after.taints].map((list) =>
      list.find((taint) => taintId(taint) === id),
    );
    const taint = next ?? old;
    if (!taint || equal(old, next)) continue;
    note('taint', `${formatTaint(taint)} ${taintFate(old, next, nodes)}`);
    if (next?.effect === 'NoExecute' && next.propagation === 'Always') {
      warn(
        'no-execute',
        `Pods that do not tolerate ${formatTaint(next)} are deleted at once, DaemonSet pods too, whatever their disruption budgets say.`,
      );
    }
  }
}

function healthChecks(edit: Edit): void {
  const { group, before, after, machines, warn } = edit;
  if (equal(before.healthChecks, after.healthChecks)) return;
  for (const object of healthChecksOf(edit)) {
    const { name } = object.metadata;
    const [old, next] = [before, after].map((settings) =>
      settings.healthChecks.find((check) => check.name === name),
    );
    const others = nameList(sharedWith(object, edit));
    if (!others || equal(old, next)) continue;
    warn(
      'shared-check',
      next
        ? `The health check ${name} is shared, so this also applies to ${others}.`
        : `The health check ${name} is shared. It stays for ${others}, and stops watching ${group.name}.`,
    );
  }
  for (const check of after.healthChecks) warn('rounds-to-zero', roundsToZero(check, after.replicas ?? 0));
  const unready = machines.filter(({ ready }) => !ready).map(({ name }) => name);
  if (after.healthChecks.length > 0 && unready.length > 0)
    warn('may-repair', `Not Ready now, and so perhaps replaced at once: ${nameList(unready)}.`);
  if (after.healthChecks.length === 0)
    warn('no-repair', `Failed machines of ${group.name} will no longer be replaced.`);
}

export function addConsequences(plan: Plan, edit: Omit<Edit, 'warn' | 'note'>): void {
  const machines = standingMachines(edit.group, edit.machines);
  const addTo = (list: Plan['warnings']) => (kind: string, message: string | undefined) =>
    void (message && list.push({ kind, message }));
  const context = { ...edit, machines, warn: addTo(plan.warnings), note: addTo(plan.notes) };
  // A group without machines has no nodes to which anything could happen.
  const parts =
    machines.length > 0
      ? [scaling, controlPlane, metadataRoutes, taints, healthChecks]
      : [scaling, controlPlane, healthChecks];
  for (const part of parts) part(context);
}
