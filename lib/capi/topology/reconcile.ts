/** What the topology controller will make of a change to a Cluster, to its class or to the class's templates. */
import { dequal as equal } from 'dequal';
import { isSubset, uniqWith } from 'es-toolkit';
import { withValue, type Path } from '@/lib/base/path';
import { refOf, type KubeObject } from '@/lib/kube/object';
import { classRefOf, CLUSTER, conditionsOf, findObject, isKind, KUBEADM_CONTROL_PLANE } from '@/lib/capi/api';
import type { Group } from '@/lib/capi/group';
import { isFrozen, isTopologyPaused } from '@/lib/capi/pause';
import { SETTINGS } from '@/lib/capi/settings';
import { homeValue } from '@/lib/capi/settings/home';
import { DEFAULT_REPLICAS, autoscalingOf } from '@/lib/capi/settings/scaling';
import type { Scope } from '@/lib/capi/settings/setting';
import { isUpgradeHeld } from '@/lib/capi/upgrade-holds';
import type { TemplateRole } from './class-templates';
import { desiredTopology, topologyInputs, type DesiredGroup } from './desired';
import { generatedOf, newDeployment, withChanges } from './generated';
import type { Doubt, PatchFailure } from './patches';
import { templateChange, type TemplateChange } from './template-change';

export interface GroupOutcome {
  group: Group;
  /** The group's object as it will be, and its new templates. */
  generated: KubeObject[];
  /** The fields of each template that will change. */
  changed: Record<TemplateRole, Path[]>;
  /** Why it is open whether the machines are replaced. While it is, `generated` says that they are. */
  doubts: Doubt[];
  /** It stops the whole topology, so no template changes. */
  failure?: PatchFailure;
}

type Changes = Record<TemplateRole, TemplateChange>;

const NO_CHANGE: TemplateChange = { changed: [], doubts: [] };

const isHeld = (group: Group): boolean => isFrozen(group.cluster) || isTopologyPaused(group);

/** Without a count from the topology the field is removed, and Cluster API's webhook fills in its default. */
function withCount(object: KubeObject, before: Group, after: Group): KubeObject {
  const isDropped =
    homeValue(before, ['replicas']) !== undefined && homeValue(after, ['replicas']) === undefined;
  return isDropped && !autoscalingOf(after)
    ? withValue(object, ['spec', 'replicas'], DEFAULT_REPLICAS)
    : object;
}

/** A pool's objects, and a control plane of another kind, change in place. The rest is up to their provider. */
function leftToProvider({ role, kind }: Group, changes: Changes): Changes {
  const open = (change: TemplateChange): TemplateChange =>
    change.changed.length > 0
      ? { ...change, changed: [], doubts: [...change.doubts, { kind: 'provider-decides', object: kind }] }
      : change;
  if (role === 'worker' || kind === KUBEADM_CONTROL_PLANE.kind) return changes;
  return {
    machine: role === 'pool' ? open(changes.machine) : changes.machine,
    configuration: open(changes.configuration),
  };
}

function isReplacedAnyway(before: Scope, after: Scope, { machine, configuration }: Changes): boolean {
  return (
    machine.changed.length > 0 ||
    (after.group.role === 'worker' && configuration.changed.length > 0) ||
    [SETTINGS.version, SETTINGS.failureDomain].some((setting) => setting.read(before) !== setting.read(after))
  );
}

function isReconciled(cluster: KubeObject): boolean {
  return conditionsOf(cluster).find(({ type }) => type === 'TopologyReconciled')?.status !== 'False';
}

function outcomeOf(
  previous: DesiredGroup,
  next: DesiredGroup,
  [before, after]: [Scope, Scope],
  { failure, wasStuck }: { failure?: PatchFailure; wasStuck: boolean },
): GroupOutcome {
  const { group } = after;
  const catchesUp = wasStuck || isUpgradeHeld(before.group) || (isHeld(before.group) && !isHeld(group));
  const changeOf = (role: TemplateRole): TemplateChange =>
    failure || isUpgradeHeld(group)
      ? NO_CHANGE
      : templateChange(previous.templates[role], next.templates[role], generatedOf(after, role), catchesUp);
  const changes = leftToProvider(group, {
    machine: changeOf('machine'),
    configuration: changeOf('configuration'),
  });
  const { machine, configuration } = changes;
  return {
    group,
    generated: group.object ? withChanges(after, withCount(group.object, before.group, group), changes) : [],
    changed: { machine: machine.changed, configuration: configuration.changed },
    doubts: isReplacedAnyway(before, after, changes)
      ? []
      : uniqWith([...machine.doubts, ...configuration.doubts], equal),
    failure,
  };
}

/** `old` are the objects before a change, and `written` the same with its writes. Empty if it leaves the topology alone. */
export function topologyOutcomes(
  cluster: KubeObject,
  old: KubeObject[],
  written: KubeObject[],
): GroupOutcome[] {
  if (!classRefOf(cluster)) return [];
  const oldCluster = findObject(old, refOf(cluster));
  const oldInputs = oldCluster ? topologyInputs(oldCluster, old) : [];
  if (isSubset(oldInputs, topologyInputs(cluster, written))) return [];

  const before = oldCluster && desiredTopology(oldCluster, old);
  const after = desiredTopology(cluster, written);
  // If Cluster API gets past a patch that fails here, this evaluation is wrong, and the patch is only in doubt.
  const wasStuck = !!before?.failure && !!oldCluster && !isReconciled(oldCluster);
  const failure = wasStuck || !before?.failure ? after.failure : undefined;

  return after.groups.map((next) => {
    const { group } = next;
    const previous = before?.groups.find(
      (each) => each.group.name === group.name && each.group.kind === group.kind,
    );
    if (previous)
      return outcomeOf(
        previous,
        next,
        [
          { group: previous.group, objects: old },
          { group, objects: written },
        ],
        { failure, wasStuck },
      );
    const generated = group.role === 'worker' && !group.object ? newDeployment(next) : [];
    return { group, generated, changed: { machine: [], configuration: [] }, doubts: [], failure };
  });
}

/** `written`, once the topology controller has acted on every Cluster among them. */
export function withTopologies(old: KubeObject[], written: KubeObject[]): KubeObject[] {
  const generated = written
    .filter((object) => isKind(object, CLUSTER))
    .flatMap((cluster) => topologyOutcomes(cluster, old, written))
    .flatMap((outcome) => outcome.generated);
  return [...written.filter((object) => !findObject(generated, refOf(object))), ...generated];
}
