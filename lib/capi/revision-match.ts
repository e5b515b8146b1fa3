/** Whether a machine is what its group would make now. Conditions cannot say: they lag, and stop while paused. */
import { dequal as equal } from 'dequal';
import type { KubeObject } from '@/lib/kube/object';
import { stringAt } from '@/lib/kube/path';
import { findObject, MACHINE_SET, referenceAt } from './api';
import { BOOTSTRAP_PATH, pauseOf } from './group';
import type { Machine } from './machine';
import { machineSetsOf } from './machine-sets';
import { rolloutAfter } from './settings/plain';
import type { Scope } from './settings/setting';

const SPEC = ['spec', 'template', 'spec'];

function blueprintOf(object: KubeObject): unknown[] {
  const refs = [[...SPEC, 'infrastructureRef'], BOOTSTRAP_PATH].map((path) => referenceAt(object, path));
  return [
    ...refs.map((ref) => [ref?.group, ref?.kind, ref?.name]),
    ...[['version'], ['failureDomain'], ['bootstrap', 'dataSecretName']].map((path) =>
      stringAt(object, [...SPEC, ...path]),
    ),
  ];
}

function fits(set: KubeObject, deployment: KubeObject, scope: Scope, now: number): boolean {
  const restart = Date.parse(rolloutAfter.read(scope) ?? '');
  const restarted = restart <= now && Date.parse(set.metadata.creationTimestamp ?? '') < restart;
  return !restarted && equal(blueprintOf(set), blueprintOf(deployment));
}

/** `undefined` unless the group is a plain MachineDeployment and the machine's MachineSet is among the objects. */
export function matchesGroup(scope: Scope, machine: Machine, now: number): boolean | undefined {
  const { group, objects } = scope;
  const { namespace, machineSet: name = '' } = machine;
  const set = findObject(objects, { ...MACHINE_SET, namespace, name });
  return set && group.home.layout === 'deployment' ? fits(set, group.home.object, scope, now) : undefined;
}

/**
 * Whether the group's rollouts are paused while no MachineSet has its template. Cluster API 1.13 then fails on every
 * reconcile, so that nothing scales or changes in place.
 */
export function isPausedBeforeRollout(scope: Scope, now: number): boolean {
  const { group } = scope;
  const { object } = group;
  if (!object || group.api !== 'v1beta2' || pauseOf(group) !== 'rollout') return false;
  const sets = machineSetsOf(scope);
  return sets.length > 0 && !sets.some((set) => fits(set, object, scope, now));
}
