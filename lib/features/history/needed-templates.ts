import { templatesOf } from '@/lib/capi/blueprint';
import { warning, type Finding } from '@/lib/plan/finding';
import { refOf, sameObject, type KubeObject } from '@/lib/kube/object';
import { objectSubject } from '@/lib/plan/subject';
import { historyIn, withPendingWritten } from './record';

/** A warning for each of the `deleted` objects that a revision needs. A group that goes too takes its record along. */
export function neededTemplateWarnings(deleted: KubeObject[], records: KubeObject[]): Finding[] {
  const gone = new Set(deleted.map(({ metadata }) => metadata.uid));
  const needs = records
    .filter(({ metadata }) => !metadata.ownerReferences?.some(({ uid }) => gone.has(uid)))
    .flatMap((record) => {
      const history = historyIn(record);
      if (!history) return [];
      return withPendingWritten(history).revisions.map(({ number, fullyReady, blueprint }) => ({
        revision: { revision: number, group: history.group, fullyReady },
        templates: templatesOf(blueprint, record.metadata.namespace),
      }));
    });
  return deleted.flatMap((object) => {
    const revisions = needs
      .filter(({ templates }) => templates.some((template) => sameObject(template, refOf(object))))
      .map(({ revision }) => revision);
    return revisions.length > 0 ? warning('needed-by-revision', [objectSubject(object)], { revisions }) : [];
  });
}
