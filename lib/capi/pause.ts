/** The places in which Cluster API can be told to wait. */
import type { KubeObject } from '@/lib/kube/object';
import { numberAt, valueAt, type Path } from '@/lib/base/path';
import { ANNOTATION } from './api';
import { isTopology, type Group } from './group';
import { machineSetsOf } from './machine-sets';
import { awaitsRollout } from './revision-match';
import type { Scope } from './settings/setting';

const SPEC_PAUSED: Path = ['spec', 'paused'];
const ANNOTATED: Path = ['metadata', 'annotations', ANNOTATION.paused];

export interface Pause {
  /** `cluster` reaches the other groups too, `group` stops scaling and repair as well, and `rollout` lets it scale. */
  reach: 'cluster' | 'group' | 'rollout';
  object: KubeObject;
  path: Path;
  /** What switches it on. */
  value: true | 'true';
}

export type Hold = Pause['reach'] | 'topology' | 'before-rollout';

export function isFrozen(cluster: KubeObject): boolean {
  return valueAt(cluster, SPEC_PAUSED) === true;
}

export function freezeOf(cluster: KubeObject): Pause {
  return { reach: 'cluster', object: cluster, path: SPEC_PAUSED, value: true };
}

/**
 * The gentlest pause that a group has. A topology has no field for either, and its controller leaves alone the
 * fields that it does not set, so they go on the object that it generated.
 */
export function rolloutPauseOf({ role }: Group, object: KubeObject): Pause {
  return role === 'worker'
    ? { reach: 'rollout', object, path: SPEC_PAUSED, value: true }
    : { reach: 'group', object, path: ANNOTATED, value: 'true' };
}

/** The annotation counts whatever its value, even "false". */
function isOn({ object, path, value }: Pause): boolean {
  return value === true ? valueAt(object, path) === true : valueAt(object, path) !== undefined;
}

/** Every pause that holds the group, each at the place where it can be lifted for good. */
export function pausesOf(scope: Scope): Pause[] {
  const { group } = scope;
  const { cluster, object, home } = group;
  const annotation = (reach: Pause['reach'], on: KubeObject, base: Path = []): Pause => ({
    reach,
    object: on,
    path: [...base, ...ANNOTATED],
    value: 'true',
  });
  const inEntry = isTopology(group) && annotation('group', cluster, home.base);
  const candidates: (Pause | false | undefined)[] = [
    freezeOf(cluster),
    isTopologyPaused(group) && annotation('cluster', cluster),
    inEntry && isOn(inEntry) ? inEntry : object && annotation('group', object),
    ...machineSetsOf(scope).map((set) => annotation('group', set)),
    object && { reach: 'rollout', object, path: SPEC_PAUSED, value: true },
  ];
  return candidates.filter((pause) => !!pause).filter(isOn);
}

/** The widest pause that the group's own controller obeys. */
export function pauseOf({ cluster, object }: Group): Pause['reach'] | undefined {
  if (isFrozen(cluster)) return 'cluster';
  if (valueAt(object, ANNOTATED) !== undefined) return 'group';
  return valueAt(object, SPEC_PAUSED) === true ? 'rollout' : undefined;
}

/** What keeps an edit from replacing the group's machines. */
export function holdOf(group: Group): Hold | undefined {
  return !isFrozen(group.cluster) && isTopologyPaused(group) ? 'topology' : pauseOf(group);
}

/** What keeps the group from scaling and from changing in place. */
export function standstillOf(scope: Scope, now: number): Hold | undefined {
  const hold = holdOf(scope.group);
  if (hold !== 'rollout') return hold;
  // Cluster API 1.13 fails on every reconcile of such a group.
  return scope.group.api === 'v1beta2' && awaitsRollout(scope, now) ? 'before-rollout' : undefined;
}

/** Whether a MachineSet that has or wants machines is paused itself, and so neither makes nor deletes any. */
export function hasPausedSet(scope: Scope): boolean {
  return machineSetsOf(scope).some(
    (set) =>
      valueAt(set, ANNOTATED) !== undefined &&
      ['spec', 'status'].some((part) => numberAt(set, [part, 'replicas'])),
  );
}

/** The pause that keeps a deleted or failed machine from being replaced. A MachineSet does that even while its MachineDeployment is paused. */
export function replacementPauseOf(scope: Scope): 'cluster' | 'group' | undefined {
  const pause = pauseOf(scope.group);
  if (pause === 'cluster') return pause;
  return (scope.group.role === 'worker' ? hasPausedSet(scope) : pause === 'group') ? 'group' : undefined;
}

/** On a Cluster the annotation stops the topology's controller, and not those of the groups. */
export function isTopologyPaused(group: Group): boolean {
  return isTopology(group) && valueAt(group.cluster, ANNOTATED) !== undefined;
}

export function isPausedByClass({ home }: Group): boolean {
  return valueAt(home.classPart, ANNOTATED) !== undefined;
}

/** Whether the group was edited after Cluster API last looked at it, so that its machines' conditions may be behind. */
export function hasUnseenEdits({ cluster, object, home }: Group): boolean {
  return [object, home.object].some((each) => {
    const generation = each?.metadata.generation ?? 0;
    // Freezing is itself an edit of the Cluster.
    const excused = each === cluster && isFrozen(cluster) ? 1 : 0;
    return (numberAt(each, ['status', 'observedGeneration']) ?? generation) + excused < generation;
  });
}
