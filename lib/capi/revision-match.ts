/** Whether a machine is what its group would make now. Conditions cannot say: they lag, and stop while paused. */
import { dequal as equal } from 'dequal';
import { oncePer, remembered } from '@/lib/base/collections';
import type { KubeObject } from '@/lib/kube/object';
import { stringAt } from '@/lib/base/path';
import { findObject, MACHINE_SET, referenceAt } from './api';
import { BOOTSTRAP_PATH } from './group';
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

/** A group has many machines in few MachineSets. */
const answersIn = oncePer<Scope, Map<string, boolean | undefined>>(() => new Map());

/** `undefined` unless the group is a plain MachineDeployment and the machine's MachineSet is among the objects. */
export function matchesGroup(scope: Scope, machine: Machine, now: number): boolean | undefined {
  const { group, objects } = scope;
  const { namespace, machineSet: name = '' } = machine;
  return remembered(answersIn(scope), `${name} ${now}`, () => {
    const set = findObject(objects, { ...MACHINE_SET, namespace, name });
    return set && group.home.layout === 'deployment' ? fits(set, group.home.object, scope, now) : undefined;
  });
}

/** Whether the group has MachineSets, and none of them has its template yet. */
export function awaitsRollout(scope: Scope, now: number): boolean {
  const { object } = scope.group;
  const sets = machineSetsOf(scope);
  return !!object && sets.length > 0 && !sets.some((set) => fits(set, object, scope, now));
}
