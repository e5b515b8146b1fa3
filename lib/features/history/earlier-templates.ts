import { partition } from 'es-toolkit';
import { templatesOf } from '@/lib/capi/blueprint';
import { isCopyFor } from '@/lib/capi/copy';
import { refOf, sameObject, type KubeObject } from '@/lib/kube/object';
import { blueprintsIn, historyIn, recordRef } from './record';

function isRecorded(template: KubeObject, records: KubeObject[]): boolean {
  return records.some((record) => {
    const history = historyIn(record);
    return (history ? blueprintsIn(history) : [])
      .flatMap((blueprint) => templatesOf(blueprint, record.metadata.namespace))
      .some((ref) => sameObject(ref, refOf(template)));
  });
}

/** Those of `templates` that were made for the group `owner` or are in its history, and are in no other's. */
export function earlierTemplates(
  owner: KubeObject,
  templates: KubeObject[],
  records: KubeObject[],
): KubeObject[] {
  const [own, others] = partition(records, (record) => sameObject(refOf(record), recordRef(owner)));
  return templates.filter(
    (template) =>
      (isCopyFor(template, owner.metadata.name) || isRecorded(template, own)) &&
      !isRecorded(template, others),
  );
}
