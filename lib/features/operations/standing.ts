/** How far the cluster has come with a step. */
import { sumBy } from 'es-toolkit';
import { stringAt } from '@/lib/base/path';
import { findGroup, infrastructureRefOf, machinesOf, type Group } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import { membersOf, type NodeLookup } from '@/lib/capi/members';
import { isFrozen } from '@/lib/capi/pause';
import { toComplaint } from '@/lib/capi/provider-machine';
import { SETTINGS } from '@/lib/capi/settings';
import { DEFAULTS } from '@/lib/capi/settings/values';
import { objectVersionOf } from '@/lib/capi/upgrade-holds';
import { drainOf } from '@/lib/features/nodes/drain-progress';
import { unfinishedOf, unreadyOf } from '@/lib/features/rollouts/unfinished';
import { findCondition } from '@/lib/kube/conditions';
import { isUnderWay } from '@/lib/kube/drain-record';
import type { KubeObject } from '@/lib/kube/object';
import { parseLooseVersion } from '@/lib/kube/version';
import type { WorkloadHealth } from '@/lib/kube/workload-health';
import { settableImageOf } from './images';
import type { Baseline, Step } from './operation';

export interface Observation {
  /** Missing for a cluster that no Cluster object describes. */
  cluster?: KubeObject;
  groups: Group[];
  objects: KubeObject[];
  machines: Machine[];
  /** Missing when they may not be listed. */
  nodes?: NodeLookup;
  /** Those that may be listed. */
  workloads: WorkloadHealth[];
}

interface Work {
  finished: boolean;
  done: number;
  /** Rises with anything that counts as progress. */
  mark: number;
  /** The provider's words for a new machine that has failed. */
  failure?: string;
  /** The nodes whose drain has ended with pods left. */
  stopped?: string[];
}

export interface Standing extends Work {
  frozen: boolean;
  /** How long the step may go without progress, and its workloads without recovering. */
  deadlineMs: number;
  /** The workloads that were healthy before the step, and are not now. */
  unhealthy: string[];
}

/** A drain of single nodes is not taken up again after a longer break than this, since nobody expects that any more. */
const DRAIN_RESUMES_WITHIN_MS = 120_000;

const latest = (times: (string | undefined)[]): string =>
  times.reduce<string>((a, b = '') => (b > a ? b : a), '');

/** Noted before a step writes. `rolls` is whether its review says that the group's machines are replaced. */
export function baselineOf(step: Step, seen: Observation, rolls: boolean): Omit<Baseline, 'digest'> {
  const group = step.group && findGroup(seen.groups, step.group);
  const machines = group ? machinesOf(group, seen.machines) : [];
  return {
    objectName: group?.object?.metadata.name,
    generation: rolls ? (group?.object?.metadata.generation ?? 0) + 1 : 0,
    machines: machines.length,
    newest: latest(machines.map(({ createdAt }) => createdAt)),
    unhealthy: seen.workloads.filter(({ healthy }) => !healthy).map(({ name }) => name),
    newestWorkload: latest(seen.workloads.map(({ createdAt }) => createdAt)),
  };
}

/** What a roll back of the step restores. */
export function stateBefore(
  { group: id, change }: Step,
  { groups, objects, machines, nodes }: Observation,
): Step['before'] {
  const group = id && findGroup(groups, id);
  if (group && change.type === 'cordon-group')
    return {
      cordoned: membersOf(group, machines, nodes).flatMap(({ node }) => (node?.cordoned ? node.name : [])),
    };
  if (!group || change.type !== 'upgrade-group') return {};
  return {
    version: objectVersionOf(group),
    image: settableImageOf({ group, objects }),
    template: infrastructureRefOf(group)?.name,
  };
}

function failureOf({ nodeName, unsettled }: Machine): string | undefined {
  const condition = !nodeName && unsettled && findCondition(unsettled.conditions, 'InfrastructureReady');
  const complaint = condition ? toComplaint(condition) : undefined;
  return complaint?.failed ? (complaint.message ?? complaint.reason) : undefined;
}

function hasReached(group: Group, machines: Machine[], version: string): boolean {
  const [running, wanted] = [stringAt(group.object, ['status', 'version']), version].map(parseLooseVersion);
  return (
    objectVersionOf(group) === version &&
    machines.every((machine) => (machine.version ?? version) === version) &&
    !(running && wanted && running.minor < wanted.minor)
  );
}

function rolloutWork(
  { change }: Step,
  baseline: Baseline,
  group: Group,
  seen: Observation,
  now: number,
): Work {
  const machines = machinesOf(group, seen.machines);
  const fresh = machines.filter(({ createdAt = '' }) => createdAt > baseline.newest);
  const done = fresh.filter(({ ready, deletedAt }) => ready && !deletedAt).length;
  const scope = { group, objects: seen.objects };
  // While other groups wait for their upgrade, a topology as a whole never counts as reconciled.
  const finished =
    change.type === 'upgrade-group'
      ? !unreadyOf(scope, seen, now) &&
        (group.object?.metadata.generation ?? 0) >= baseline.generation &&
        (!change.version || hasReached(group, machines, change.version))
      : !unfinishedOf(scope, seen, now);
  const gone = baseline.machines - (machines.length - fresh.length);
  return { finished, done, mark: done + gone, failure: fresh.map(failureOf).find(Boolean) };
}

function deletionWork({ objectName, machines }: Baseline, seen: Observation): Work {
  const left = seen.machines.filter(
    ({ group }) => group?.role === 'worker' && group.object === objectName,
  ).length;
  const stands = seen.groups.some(({ object }) => object?.metadata.name === objectName);
  return { finished: left === 0 && !stands, done: machines - left, mark: machines - left };
}

function drainWork(
  { changeId, group }: Step,
  { queue = [] }: Baseline,
  { nodes }: Observation,
  now: number,
): Work {
  const drains = queue.flatMap((name) => {
    const node = nodes?.named(name);
    const drain = node && drainOf(node, now);
    return node ? { name, drain: drain?.id === changeId ? drain : undefined } : [];
  });
  const open = drains.filter(({ drain }) => drain?.status !== 'drained');
  const goesOn = open.some(
    ({ drain }) =>
      isUnderWay(drain?.status) ||
      (drain?.status === 'interrupted' &&
        (!!group || now - Date.parse(drain.heartbeatAt) < DRAIN_RESUMES_WITHIN_MS)),
  );
  const done = queue.length - open.length;
  return {
    finished: open.length === 0 || (!group && !goesOn),
    done,
    mark: done + sumBy(drains, ({ drain }) => drain?.gone ?? 0),
    ...(group && !goesOn && open.length > 0 && { stopped: open.map(({ name }) => name) }),
  };
}

function workOf(
  step: Step,
  baseline: Baseline,
  group: Group | undefined,
  seen: Observation,
  now: number,
): Work {
  switch (step.change.type) {
    case 'upgrade-group':
    case 'create-group':
      return group ? rolloutWork(step, baseline, group, seen, now) : { finished: false, done: 0, mark: 0 };
    case 'delete-group':
      return deletionWork(baseline, seen);
    case 'drain-group':
    case 'drain-nodes':
      return drainWork(step, baseline, seen, now);
    case 'cordon-group':
    case 'uncordon-group':
      return { finished: true, done: step.machines, mark: 0 };
  }
}

export function standingOf(step: Step, baseline: Baseline, seen: Observation, now: number): Standing {
  const group = step.group && findGroup(seen.groups, step.group);
  const seconds = group && SETTINGS.progressDeadlineSeconds.read({ group, objects: seen.objects });
  const excused = new Set(baseline.unhealthy);
  return {
    ...workOf(step, baseline, group, seen, now),
    frozen: !!seen.cluster && isFrozen(seen.cluster),
    deadlineMs: (seconds ?? DEFAULTS.progressDeadlineSeconds) * 1000,
    unhealthy: seen.workloads
      .filter(
        ({ name, healthy, createdAt }) =>
          !healthy && !excused.has(name) && createdAt <= baseline.newestWorkload,
      )
      .map(({ name }) => name),
  };
}
