import { countBy, difference, uniq } from 'es-toolkit';
import { counterOf, isTopologyOwned } from '@/lib/capi/api';
import { isTopology, wellKnownName, type Group, type GroupRole, type WellKnownGroup } from '@/lib/capi/group';
import { healthChecksOf, healthCheckStatusOf, type HealthCheckStatus } from '@/lib/capi/health-check';
import { machineSize } from '@/lib/capi/machine-size';
import { pauseOf } from '@/lib/capi/pause';
import {
  groupProgressOf,
  unhealthyNamesOf,
  type GroupActivity,
  type GroupProgress,
  type MachinesAndNodes,
} from '@/lib/capi/progress';
import { SETTINGS } from '@/lib/capi/settings';
import { isReservedTaint } from '@/lib/capi/settings/checks/taints';
import { readCheck, TOPOLOGY_CHECK } from '@/lib/capi/settings/health-checks';
import { autoscalingOf, desiredOf } from '@/lib/capi/settings/scaling';
import type { Scope } from '@/lib/capi/settings/setting';
import { templateOf } from '@/lib/capi/settings/template';
import type { GroupSettings } from '@/lib/capi/settings/values';
import { oncePer, whileSame } from '@/lib/base/collections';
import { familyStandingOf, type FamilyStanding } from './family/standing';
import { gitOpsOwner, type GitOpsOwner } from '@/lib/kube/gitops';
import { zoneOf } from '@/lib/kube/node';
import type { KubeObject } from '@/lib/kube/object';
import { stringAt } from '@/lib/base/path';
import { formatTaint } from '@/lib/kube/taints';
import { describeSize, summariseTemplate } from '@/lib/providers';
import type { Freshness, Listing } from '@/lib/kube/listing';
import { machineNotices, settingNotices, type Notice } from './notices';
import { segmentOf, SEGMENTS, type Segment } from '@/lib/capi/segment';
import { describeSuspension } from '@/lib/diagnosis/wording/group';
import { ACTIVITY_LABELS, describeNotice } from './wording/status';

export interface HealthRow extends HealthCheckStatus {
  name: string;
  unhealthy: string[];
  /** The suspension, in words. */
  suspended?: string;
}

export type NoticeView = Notice & { message: string };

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
  cordoned: number | null;
  machines: number | null;
  upToDate: number | null;
  /** What a control plane without Machines, or a pool whose nodes are out of reach, says of itself. */
  reportedReady: number | null;
  segments: Record<Segment, number>;
  activityKind: GroupActivity | null;
  /** The same, in words. */
  activity: string | null;
  paused: ReturnType<typeof pauseOf> | null;
  version: string | null;
  size: string | null;
  image: string | null;
  /** Those that its machines are in. */
  zones: string[];
  autoscaling: GroupSettings['autoscaling'];
  /** As `key=value:Effect`. */
  taints: string[];
  /** How many of its nodes carry each taint that any of them has. */
  nodeTaints: Record<string, number> | null;
  /** Those of `nodeTaints` that the group does not give its new nodes, without Kubernetes' own. */
  otherTaints: string[];
  health: HealthRow[];
  certificatesExpireAt: string | null;
  owner: GitOpsOwner | null;
  notices: NoticeView[];
}

function countSegments(
  { members, countable }: GroupProgress,
  desired: number,
  nodesKnown: boolean,
): GroupRow['segments'] {
  const segments = Object.fromEntries(SEGMENTS.map((segment) => [segment, 0])) as GroupRow['segments'];
  for (const member of members) segments[segmentOf(member, nodesKnown)] += 1;
  segments[countable ? 'pending' : 'unknown'] += Math.max(desired - members.length, 0);
  return segments;
}

function toNoticeView(notice: Notice): NoticeView {
  return { ...notice, message: describeNotice(notice) };
}

function toHealthRow(object: KubeObject, group: Group): HealthRow {
  const status = healthCheckStatusOf(object, readCheck(object, group));
  return {
    name: isTopologyOwned(object) ? TOPOLOGY_CHECK : object.metadata.name,
    unhealthy: [],
    ...status,
    ...(status.suspension && { suspended: describeSuspension(status.suspension) }),
  };
}

type CountedField =
  | 'size'
  | 'zones'
  | 'nodes'
  | 'ready'
  | 'cordoned'
  | 'machines'
  | 'upToDate'
  | 'segments'
  | 'activityKind'
  | 'activity'
  | 'nodeTaints'
  | 'otherTaints'
  | 'certificatesExpireAt';

/** The part of a row that no machine or node has a say in. */
function settingsPartOf(scope: Scope): Omit<GroupRow, CountedField> {
  const { group } = scope;
  const template = templateOf(scope);
  const image = template && summariseTemplate(template).image;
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
    image: image ?? null,
    autoscaling: autoscalingOf(group),
    taints: uniq([...SETTINGS.taints.read(scope), ...SETTINGS.joinTaints.read(scope)].map(formatTaint)),
    health: healthChecksOf(scope).map((object) => toHealthRow(object, group)),
    owner: gitOpsOwner(group.home.object) ?? null,
    ...familyStandingOf(scope),
    notices: Array.from(settingNotices(scope, image), toNoticeView),
  };
}

const cachedSettingsPart = oncePer((objects: KubeObject[]) =>
  oncePer((group: Group) => settingsPartOf({ group, objects })),
);

type MembersPart = Omit<Pick<GroupRow, CountedField>, 'activityKind' | 'activity'>;

/** The part of a row that the clock has no say in. */
function membersPartOf(scope: Scope, cluster: MachinesAndNodes, progress: GroupProgress): MembersPart {
  const { desired, taints: ownTaints } = cachedSettingsPart(scope.objects)(scope.group);
  const { machines, members, hosted, countable } = progress;
  const nodes = members.map(({ node }) => node).filter((node) => node !== undefined);
  const nodesKnown = countable && !!cluster.nodes;
  const taints = nodes.flatMap((node) => node.taints);
  const [certificatesExpireAt] = machines
    .map((machine) => machine.certificatesExpireAt)
    .filter(Boolean)
    .sort();
  return {
    size: describeSize(machineSize(scope, members)) ?? null,
    zones: uniq(
      members.flatMap(({ node, machine }) => zoneOf(node?.labels) ?? machine?.failureDomain ?? []),
    ).sort(),
    nodes: hosted ? 0 : nodesKnown ? nodes.length : null,
    ready: hosted ? 0 : nodesKnown ? nodes.filter(({ ready }) => ready).length : null,
    cordoned: nodesKnown ? nodes.filter(({ cordoned }) => cordoned).length : null,
    machines: cluster.machines ? machines.length : null,
    upToDate: cluster.machines ? machines.filter(({ outdated, ready }) => ready && !outdated).length : null,
    segments: countSegments(progress, hosted ? 0 : (desired ?? 0), !!cluster.nodes),
    nodeTaints: nodesKnown ? countBy(taints, formatTaint) : null,
    otherTaints: difference(
      uniq(taints.filter(({ key }) => !isReservedTaint(key)).map(formatTaint)),
      ownTaints,
    ),
    certificatesExpireAt: certificatesExpireAt ?? null,
  };
}

/** A change to one node costs only its own group's row. */
const cachedMembersPart = whileSame<MembersPart>();

export function toGroupRow(scope: Scope, cluster: MachinesAndNodes, now: number): GroupRow {
  const settingsPart = cachedSettingsPart(scope.objects)(scope.group);
  const progress = groupProgressOf(scope, cluster, now);
  const inputs: unknown[] = [!cluster.machines, !cluster.nodes];
  for (const { machine, node } of progress.members) inputs.push(machine, node);
  const membersPart = cachedMembersPart(settingsPart, inputs, () => membersPartOf(scope, cluster, progress));
  const { activity } = progress;
  const unhealthy = unhealthyNamesOf(progress);
  const health = settingsPart.health.map((check) => ({ ...check, unhealthy }));
  const certificatesExpireAt = membersPart.certificatesExpireAt ?? undefined;
  const notices = machineNotices(scope, { progress, health, certificatesExpireAt }, now);
  // Spreading objects of this size takes several times as long.
  return Object.assign({}, settingsPart, membersPart, {
    activityKind: activity ?? null,
    activity: activity ? ACTIVITY_LABELS[activity] : null,
    health,
    notices: [...Array.from(notices, toNoticeView), ...settingsPart.notices],
  });
}

export interface GroupListing extends Listing<GroupRow> {
  /** Groups come from the management cluster, and can be current while their nodes are out of reach. */
  sources: { groups: Freshness; nodes: Freshness };
}
