/** Pools of nodes that share a configuration, alike for the Machine Config Operator and for Cluster API. */
import { findObject, MACHINE_SET, referenceAt } from '@/lib/capi/api';
import { BOOTSTRAP_PATH, bootstrapRefOf } from '@/lib/capi/group';
import type { Member } from '@/lib/capi/members';
import { pauseOf } from '@/lib/capi/pause';
import { activityOf } from '@/lib/capi/progress';
import type { Scope } from '@/lib/capi/settings/setting';
import { conditionsAt, findCondition } from '@/lib/kube/conditions';
import type { IntOrPercent } from '@/lib/kube/int-or-percent';
import type { Node } from '@/lib/kube/node';
import type { KubeObject, StringMap } from '@/lib/kube/object';
import { listAt, numberAt, stringAt } from '@/lib/base/path';
import type { Sized } from '@/lib/capi/kubelet/allocatable';
import type { Platform } from '@/lib/capi/kubelet/fields';
import type { Listing } from '@/lib/kube/listing';
import { isPaused, maxUnavailableOf, targetOf } from './openshift/pool';
import { nameOf } from '@/lib/capi/node-roster';

/** Why a node is degraded. `message` quotes the operator's daemon. */
export type NodeDegradation =
  { kind: 'reported'; message: string } | { kind: 'failed-health-check' | 'not-ready' };

/** Why a pool is degraded. `messages` quote its conditions. */
export type PoolDegradation =
  | { kind: 'reported'; messages: string[] }
  | { kind: 'node'; node: string; cause: NodeDegradation }
  | { kind: 'stalled' };

export interface PoolRow {
  name: string;
  kind: string;
  /** What all its nodes have had; for Cluster API, what new ones get. */
  config: string | null;
  target: string | null;
  updated: boolean | null;
  updating: boolean | null;
  degraded: boolean | null;
  degradation: PoolDegradation | null;
  paused: boolean;
  machines: number | null;
  readyMachines: number | null;
  updatedMachines: number | null;
  degradedMachines: number | null;
  /** Its smallest node, on which a form shows what a setting leaves for pods. */
  sample: Sized | null;
  /** Of a MachineConfigPool. */
  operator: { labels: StringMap; maxUnavailable: IntOrPercent | null; sources: string[] } | null;
}

export interface PoolListing extends Listing<PoolRow> {
  platform: Platform;
}

export interface PoolNode {
  name: string;
  current: string | null;
  desired: string | null;
  state: 'waiting' | 'draining' | 'rebooting' | 'joining' | 'done' | 'degraded' | 'unknown';
  degradation: NodeDegradation | null;
  maxPods: number | null;
}

export interface Pool {
  row: PoolRow;
  nodes: PoolNode[];
}

function smallestOf(nodes: Node[]): Sized | null {
  const smallest = nodes.reduce<Node | undefined>(
    (least, node) => (least && (least.capacity.memory ?? 0) <= (node.capacity.memory ?? 0) ? least : node),
    undefined,
  );
  return smallest ? { capacity: smallest.capacity, allocatable: smallest.allocatable } : null;
}

function daemonState({ daemon, ready }: Node, target: string | undefined): PoolNode['state'] {
  if (!daemon) return 'unknown';
  if (daemon.state === 'Degraded' || daemon.state === 'Unreconcilable') return 'degraded';
  if (daemon.current !== daemon.desired || daemon.state !== 'Done')
    return daemon.drained || !ready ? 'rebooting' : 'draining';
  return daemon.current === target ? 'done' : 'waiting';
}

export function operatorPool(pool: KubeObject, nodes: Node[]): Pool {
  const conditions = conditionsAt(pool);
  const holds = (type: string): boolean | null => {
    const status = findCondition(conditions, type)?.status;
    return status === 'True' || status === 'False' ? status === 'True' : null;
  };
  const counter = (name: string): number | null =>
    numberAt(pool, ['status', name]) ?? (conditions.length > 0 ? 0 : null);
  const messages = conditions
    .filter(({ type, status }) => /.Degraded$/.test(type) && status === 'True')
    .map(({ message, type }) => message ?? type);
  const row: PoolRow = {
    name: pool.metadata.name,
    kind: pool.kind,
    config: stringAt(pool, ['status', 'configuration', 'name']) ?? null,
    target: targetOf(pool) ?? null,
    updated: holds('Updated'),
    updating: holds('Updating'),
    degraded: holds('Degraded'),
    degradation: messages.length > 0 ? { kind: 'reported', messages } : null,
    paused: isPaused(pool),
    machines: counter('machineCount'),
    readyMachines: counter('readyMachineCount'),
    updatedMachines: counter('updatedMachineCount'),
    degradedMachines: counter('degradedMachineCount'),
    sample: smallestOf(nodes),
    operator: {
      labels: pool.metadata.labels ?? {},
      maxUnavailable: maxUnavailableOf(pool),
      sources: listAt(pool, ['spec', 'configuration', 'source']).flatMap(
        (source) => stringAt(source, ['name']) ?? [],
      ),
    },
  };
  const toNode = (node: Node): PoolNode => ({
    name: node.name,
    current: node.daemon?.current ?? null,
    desired: row.target,
    state: daemonState(node, targetOf(pool)),
    degradation: node.daemon?.reason ? { kind: 'reported', message: node.daemon.reason } : null,
    maxPods: node.allocatable.pods ?? null,
  });
  return { row, nodes: nodes.map(toNode) };
}

function groupNode({ objects }: Scope, member: Member, target: string | null): PoolNode {
  const { machine, node } = member;
  const set = machine?.machineSet
    ? findObject(objects, { ...MACHINE_SET, namespace: machine.namespace, name: machine.machineSet })
    : undefined;
  // A control plane keeps its configuration inside itself, so an earlier one has no name.
  const current =
    (set && referenceAt(set, BOOTSTRAP_PATH)?.name) ?? (machine?.outdated ? 'an earlier one' : target);
  const ready = node?.ready ?? machine?.ready;
  const failed = !!machine?.failedHealthCheck || (!ready && !!(node ?? machine?.nodeName));
  const settled = current !== target ? 'waiting' : ready ? 'done' : 'joining';
  return {
    name: nameOf(member),
    current,
    desired: target,
    state: machine?.deletedAt ? 'draining' : failed ? 'degraded' : settled,
    degradation:
      failed && !machine?.deletedAt
        ? { kind: machine?.failedHealthCheck ? 'failed-health-check' : 'not-ready' }
        : null,
    maxPods: node?.allocatable.pods ?? null,
  };
}

function degradationOf([first]: PoolNode[], stalled: boolean): PoolDegradation | null {
  if (first?.degradation) return { kind: 'node', node: first.name, cause: first.degradation };
  return stalled ? { kind: 'stalled' } : null;
}

/** `members` is missing while the Machines are not known. */
export function groupPool(scope: Scope, members: Member[] | undefined, stalled: boolean): Pool {
  const { group } = scope;
  const target = bootstrapRefOf(group)?.name ?? group.object?.metadata.name ?? null;
  const nodes = members?.map((member) => groupNode(scope, member, target)) ?? [];
  const machines = members?.flatMap(({ machine }) => machine ?? []) ?? [];
  const known = <Value>(value: Value): Value | null => (members ? value : null);
  const behind = nodes.filter(({ current }) => current !== target).length;
  const degraded = nodes.filter(({ state }) => state === 'degraded');
  const activity = activityOf(scope, machines, nodes.length);
  const joining = nodes.some(({ state }) => state === 'joining');
  const row: PoolRow = {
    name: group.name,
    kind: group.kind,
    config: target,
    target,
    updated: known(behind === 0 && !joining && !stalled && activity !== 'updating'),
    updating: known(
      joining || ((behind > 0 || activity === 'updating') && !pauseOf(group) && activity !== 'outdated'),
    ),
    degraded: known(degraded.length > 0 || stalled),
    degradation: degradationOf(degraded, stalled),
    paused: !!pauseOf(group),
    machines: known(nodes.length),
    readyMachines: known(members?.filter(({ node, machine }) => node?.ready ?? machine?.ready).length ?? 0),
    updatedMachines: known(nodes.length - behind),
    degradedMachines: known(degraded.length),
    sample: smallestOf(members?.flatMap(({ node }) => node ?? []) ?? []),
    operator: null,
  };
  return { row, nodes };
}
