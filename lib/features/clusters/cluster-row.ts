import { partition, sumBy, uniq } from 'es-toolkit';
import { compareNames } from '@/lib/base/text';
import { classRefOf, referenceAt } from '@/lib/capi/api';
import type { Group } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import type { Stall } from '@/lib/diagnosis/stalls';
import type { KubeObject, StringMap } from '@/lib/kube/object';
import { providerName } from '@/lib/providers';
import { toManagedGroupRow } from '@/lib/features/groups/fleet-row';
import type { GroupRow } from '@/lib/features/groups/group-row';
import { statusesOf, type ClusterStatus } from './status';
import { describeClusterStatus } from './wording';

export interface ReadyCount {
  ready: number | null;
  desired: number | null;
}

/** A cluster as the management cluster alone knows it. */
export interface ClusterRow {
  namespace: string;
  name: string;
  labels: StringMap;
  provider: string | null;
  clusterClass: string | null;
  version: string | null;
  /** All that its groups ask for or its machines run, the oldest first. */
  versions: string[];
  controlPlane: ReadyCount;
  workers: ReadyCount;
  statuses: (ClusterStatus & { message: string })[];
  /** The messages of the statuses: what is under way, and what is wrong. */
  activity: string[];
  trouble: string[];
  createdAt: string | null;
}

function sum(counts: (number | null)[]): number | null {
  return counts.includes(null) ? null : sumBy(counts, (each) => each ?? 0);
}

export function toClusterRow(
  cluster: KubeObject,
  groups: Group[],
  objects: KubeObject[],
  machines: Machine[] | undefined,
  now: number,
  stalls: ReadonlyMap<Group, Stall> = new Map(),
): ClusterRow {
  const rows = groups.map((group) => toManagedGroupRow({ group, objects }, machines, now));
  const total = (part: GroupRow[]): ReadyCount => ({
    ready: sum(part.map(({ ready }) => ready)),
    desired: sum(part.map(({ desired }) => desired)),
  });
  const controlPlane = rows.find(({ role }) => role === 'control-plane');
  const infrastructure = referenceAt(cluster, ['spec', 'infrastructureRef']);
  const stalled = [...stalls].map(([{ name }, stall]) => ({ group: name, ...stall }));
  const statuses = Array.from(statusesOf(cluster, rows, machines ?? [], stalled), (status) => ({
    ...status,
    message: describeClusterStatus(status),
  }));
  const [trouble, activity] = partition(statuses, ({ severity }) => severity === 'error');
  return {
    namespace: cluster.metadata.namespace ?? '',
    name: cluster.metadata.name,
    labels: cluster.metadata.labels ?? {},
    provider: infrastructure ? providerName(infrastructure.kind) : null,
    clusterClass: classRefOf(cluster)?.name ?? null,
    version: controlPlane?.version ?? null,
    versions: uniq([...rows, ...(machines ?? [])].flatMap(({ version }) => version ?? [])).sort(compareNames),
    controlPlane: controlPlane ? total([controlPlane]) : { ready: null, desired: null },
    workers: total(rows.filter((row) => row !== controlPlane)),
    statuses,
    activity: activity.map(({ message }) => message),
    trouble: trouble.map(({ message }) => message),
    createdAt: cluster.metadata.creationTimestamp ?? null,
  };
}
