import { counterOf, isTopologyOwned } from '@/lib/capi/api';
import {
  isTopology,
  machinesOf,
  wellKnownName,
  type Group,
  type GroupRole,
  type WellKnownGroup,
} from '@/lib/capi/group';
import { healthChecksOf, standingOf, type HealthStanding } from '@/lib/capi/health-check';
import type { Machine } from '@/lib/capi/machine';
import { membersOf, type Member, type NodeLookup } from '@/lib/capi/members';
import { pauseOf } from '@/lib/capi/pause';
import { activityOf, type Activity } from '@/lib/capi/progress';
import { SETTINGS } from '@/lib/capi/settings';
import { readCheck, TOPOLOGY_CHECK } from '@/lib/capi/settings/health-checks';
import { autoscalingOf, desiredOf } from '@/lib/capi/settings/scaling';
import type { Scope } from '@/lib/capi/settings/setting';
import { templateOf } from '@/lib/capi/settings/template';
import type { GroupSettings } from '@/lib/capi/settings/values';
import { oncePer } from '@/lib/collections';
import { familyStandingOf, type FamilyStanding } from '@/lib/family/standing';
import { gitOpsOwner, type GitOpsOwner } from '@/lib/kube/gitops';
import type { KubeObject } from '@/lib/kube/object';
import { stringAt } from '@/lib/kube/path';
import { formatTaint } from '@/lib/kube/taints';
import { describeSize, summariseTemplate } from '@/lib/providers';
import type { Freshness, Listing } from '@/lib/listing';
import { machineNotices, settingNotices, type Notice } from './group-notices';
import { segmentOf } from './node-row';
import { SEGMENTS, type Segment } from './segment';

export interface HealthRow extends HealthStanding {
  name: string;
  unhealthy: string[];
}

/** A group as the list shows it. A count that is not known is null. */
export interface GroupRow extends FamilyStanding {
  name: string;
  kind: string;
  role: GroupRole;
  /** The name of its object, which a ClusterClass generates. */
  objectName: string | null;
  wellKnown: WellKnownGroup | null;
  topology: boolean;
  desired: number | null;
  nodes: number | null;
  /** Counted from the Nodes themselves. */
  ready: number | null;
  machines: number | null;
  upToDate: number | null;
  /** What a control plane without Machines, or a pool whose nodes are out of reach, says of itself. */
  reportedReady: number | null;
  segments: Record<Segment, number>;
  activity: Activity | null;
  paused: ReturnType<typeof pauseOf> | null;
  version: string | null;
  size: string | null;
  image: string | null;
  autoscaling: GroupSettings['autoscaling'];
  /** As `key=value:Effect`. */
  taints: string[];
  /** How many of its nodes carry each taint that any of them has. */
  nodeTaints: Record<string, number> | null;
  health: HealthRow[];
  certificatesExpireAt: string | null;
  owner: GitOpsOwner | null;
  notices: Notice[];
}

/** The cluster's machines and nodes, each `undefined` while it is not known. */
export interface Population {
  machines?: Machine[];
  nodes?: NodeLookup;
}

function tally(keys: string[], start: string[] = []): Record<string, number> {
  const counts = Object.fromEntries(start.map((key) => [key, 0]));
  for (const key of keys) counts[key] = (counts[key] ?? 0) + 1;
  return counts;
}

function segmentsOf(
  members: Member[],
  desired: number,
  countable: boolean,
  nodesKnown: boolean,
): GroupRow['segments'] {
  const segments = tally(
    members.map((member) => segmentOf(member, nodesKnown)),
    [...SEGMENTS],
  ) as GroupRow['segments'];
  segments[countable ? 'pending' : 'unknown'] += Math.max(desired - members.length, 0);
  return segments;
}

type CountedField =
  | 'nodes'
  | 'ready'
  | 'machines'
  | 'upToDate'
  | 'segments'
  | 'activity'
  | 'nodeTaints'
  | 'certificatesExpireAt';

/** The part of a row that no machine or node has a say in. */
function describeGroup(scope: Scope): Omit<GroupRow, CountedField> {
  const { group } = scope;
  const template = templateOf(scope);
  const { image, ...size } = template ? summariseTemplate(template) : {};
  return {
    name: group.name,
    kind: group.kind,
    role: group.role,
    objectName: group.object?.metadata.name ?? null,
    wellKnown:
      (group.role !== 'control-plane' && wellKnownName(group.name, group.cluster.metadata.name)) || null,
    topology: isTopology(group),
    desired: desiredOf(group),
    reportedReady: (group.object && counterOf(group.object, 'readyReplicas')) ?? null,
    paused: pauseOf(group) ?? null,
    // A topology's workers follow its version one group at a time.
    version: stringAt(group.object, ['spec', 'template', 'spec', 'version']) ?? SETTINGS.version.read(scope),
    size: describeSize(size) ?? null,
    image: image ?? null,
    autoscaling: autoscalingOf(group),
    taints: [
      ...new Set([...SETTINGS.taints.read(scope), ...SETTINGS.joinTaints.read(scope)].map(formatTaint)),
    ],
    health: healthChecksOf(scope).map((object) => ({
      name: isTopologyOwned(object) ? TOPOLOGY_CHECK : object.metadata.name,
      unhealthy: [],
      ...standingOf(object, readCheck(object, group)),
    })),
    owner: gitOpsOwner(group.home.object) ?? null,
    ...familyStandingOf(scope),
    notices: settingNotices(scope, image),
  };
}

const described = oncePer((objects: KubeObject[]) =>
  oncePer((group: Group) => describeGroup({ group, objects })),
);

export function toGroupRow(scope: Scope, population: Population, now: number): GroupRow {
  const { group } = scope;
  const description = described(scope.objects)(group);
  const machines = machinesOf(group, population.machines ?? []);
  const members = membersOf(group, population.machines ?? [], population.nodes);
  const nodes = members.map(({ node }) => node).filter((node) => node !== undefined);
  const tainted = nodes.filter(({ taints }) => taints.length > 0);
  const hosted = group.home.layout === 'otherControlPlane' && members.length === 0;
  const countable = !hosted && !!population.machines && (group.role !== 'pool' || !!population.nodes);
  const nodesKnown = countable && !!population.nodes;

  const activity = countable ? activityOf(scope, machines, members.length) : undefined;
  const unhealthy = machines
    .filter(({ failedHealthCheck }) => failedHealthCheck)
    .map(({ name, nodeName }) => nodeName ?? name);
  const health = description.health.map((check) => ({ ...check, unhealthy }));
  const [certificatesExpireAt] = machines
    .map((machine) => machine.certificatesExpireAt)
    .filter(Boolean)
    .sort();
  const notices = machineNotices(scope, { machines, activity, health, certificatesExpireAt, now });
  return {
    ...description,
    nodes: hosted ? 0 : nodesKnown ? nodes.length : null,
    ready: hosted ? 0 : nodesKnown ? nodes.filter(({ ready }) => ready).length : null,
    machines: population.machines ? machines.length : null,
    upToDate: population.machines
      ? machines.filter(({ outdated, ready }) => ready && !outdated).length
      : null,
    segments: segmentsOf(members, hosted ? 0 : (description.desired ?? 0), countable, !!population.nodes),
    activity: activity ?? null,
    nodeTaints: nodesKnown ? tally(tainted.flatMap(({ taints }) => taints.map(formatTaint))) : null,
    health,
    certificatesExpireAt: certificatesExpireAt ?? null,
    notices: [...notices, ...description.notices],
  };
}

export interface GroupListing extends Listing<GroupRow> {
  /** Groups come from the management cluster, and can be current while their nodes are out of reach. */
  sources: { groups: Freshness; nodes: Freshness };
}
