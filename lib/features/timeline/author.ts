/** Who has changed an object, as far as its managed fields tell. */
import { maxBy } from 'es-toolkit';
import { listAt, stringAt, valueAt } from '@/lib/base/path';
import type { KubeObject } from '@/lib/kube/object';
import type { Author } from './record';

export const OWN_MANAGER = 'nodedeck';

/** Cluster API's controllers pass on what others have asked for. */
const CONTROLLER = /^(manager|capi-.*|before-first-apply)$/;

export const isAutoscaler = (author: Author | undefined): boolean =>
  !!author?.manager?.includes('autoscaler');

function editsOf(objects: KubeObject[]): unknown[] {
  return objects
    .flatMap((object) => listAt(object, ['metadata', 'managedFields']))
    .filter(
      (entry) =>
        stringAt(entry, ['subresource']) !== 'status' && !CONTROLLER.test(stringAt(entry, ['manager']) ?? ''),
    );
}

const timeOf = (entry: unknown): number => Date.parse(stringAt(entry, ['time']) ?? '') || 0;

/** A write to the scale subresource leaves no time, so the count goes by who owns it. */
export function managerOf(objects: KubeObject[], since: number, isScaled: boolean): string | undefined {
  const edits = editsOf(objects);
  const owners = edits.filter((entry) => isScaled && valueAt(entry, ['fieldsV1', 'f:spec', 'f:replicas']));
  const recent = edits.filter((entry) => timeOf(entry) >= since);
  return stringAt(maxBy(owners.length > 0 ? owners : recent, timeOf), ['manager']);
}
