/** Who has changed an object, as far as its managed fields tell. */
import { dequal as equal } from 'dequal';
import { maxBy } from 'es-toolkit';
import { fieldsAt, listAt, stringAt, valueAt, type Path } from '@/lib/base/path';
import { BOOTSTRAP_PATH, TEMPLATE_REFERENCES } from '@/lib/capi/group';
import type { KubeObject } from '@/lib/kube/object';
import type { Author, Observation } from './record';

export const OWN_MANAGER = 'nodedeck';

/** Cluster API's controllers pass on what others have asked for. */
const CONTROLLER = /^(manager|capi-.*|before-first-apply)$/;

export const isAutoscaler = (author: Author | undefined): boolean =>
  !!author?.manager?.includes('autoscaler');

/** Whoever only adopts an object, or guards its deletion, has changed no setting. */
function isBookkeeping(entry: unknown): boolean {
  const { 'f:metadata': metadata, ...others } = fieldsAt(entry, ['fieldsV1']) ?? {};
  const fields = Object.keys({ ...fieldsAt(metadata, []), ...others });
  return fields.length > 0 && fields.every((field) => ['f:ownerReferences', 'f:finalizers'].includes(field));
}

function editsOf(objects: KubeObject[]): unknown[] {
  return objects
    .flatMap((object) => listAt(object, ['metadata', 'managedFields']))
    .filter(
      (entry) =>
        stringAt(entry, ['subresource']) !== 'status' &&
        !CONTROLLER.test(stringAt(entry, ['manager']) ?? '') &&
        !isBookkeeping(entry),
    );
}

const timeOf = (entry: unknown): number => Date.parse(stringAt(entry, ['time']) ?? '') || 0;

const MACHINE_SPEC = ['spec', 'template', 'spec'];

/** Where each part of a blueprint is, in a worker group and in a control plane. */
const BLUEPRINT_PATHS = {
  version: [
    [...MACHINE_SPEC, 'version'],
    ['spec', 'version'],
  ],
  failureDomain: [[...MACHINE_SPEC, 'failureDomain']],
  bootstrap: [BOOTSTRAP_PATH],
  infrastructure: [[...MACHINE_SPEC, 'infrastructureRef'], ...TEMPLATE_REFERENCES],
};

/** The fields that are known to have changed, so that their owner is the author. */
export function changedPaths(last: Observation, next: Observation): Path[] {
  const parts = Object.keys(BLUEPRINT_PATHS) as (keyof typeof BLUEPRINT_PATHS)[];
  const revised = parts.flatMap((part) => {
    const [before, after] = [last.revision.blueprint[part], next.revision.blueprint[part]];
    // Each field of a reference has its own owner, so whoever once set the kind has not changed the name.
    const field = ['name', 'kind'].find((each) => valueAt(before, [each]) !== valueAt(after, [each]));
    return equal(before, after) ? [] : BLUEPRINT_PATHS[part].map((path) => (field ? [...path, field] : path));
  });
  return revised.length === 0 && last.desired !== next.desired ? [['spec', 'replicas']] : revised;
}

/** A reference of v1beta1 is atomic: it is owned whole, and its fields are not listed. */
function owns(entry: unknown, path: Path): boolean {
  const fields = ['fieldsV1', ...path.map((field) => `f:${field}`)];
  return !!valueAt(entry, fields) || equal(valueAt(entry, fields.slice(0, -1)), {});
}

/**
 * The latest owner of a changed field, or else the latest editor. Times alone mislead: they are whole seconds, another
 * program may write just after the author, and a write to the scale subresource leaves none.
 */
export function managerOf(objects: KubeObject[], since: number, changed: Path[]): string | undefined {
  const edits = editsOf(objects);
  const owners = edits.filter((entry) => changed.some((path) => owns(entry, path)));
  const recent = edits.filter((entry) => timeOf(entry) >= since);
  return stringAt(maxBy(owners.length > 0 ? owners : recent, timeOf), ['manager']);
}
