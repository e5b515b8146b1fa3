import { templatesOf } from '@/lib/capi/blueprint';
import type { Finding } from '@/lib/changes/plan';
import { refOf, sameObject, type KubeObject } from '@/lib/kube/object';
import { nameList } from '@/lib/text';
import { historyIn } from './record';

/** A warning for each of the `deleted` objects that a revision needs. A group that goes too takes its record along. */
export function neededTemplateWarnings(deleted: KubeObject[], records: KubeObject[]): Finding[] {
  const gone = new Set(deleted.map(({ metadata }) => metadata.uid));
  const needs = records
    .filter(({ metadata }) => !metadata.ownerReferences?.some(({ uid }) => gone.has(uid)))
    .flatMap((record) => {
      const history = historyIn(record);
      return (history?.revisions ?? []).map(({ number, fullyReady, blueprint }) => ({
        revision: `revision ${number} of ${history?.group}${fullyReady ? ' (fully Ready)' : ''}`,
        templates: templatesOf(blueprint, record.metadata.namespace),
      }));
    });
  return deleted.flatMap((object) => {
    const revisions = needs
      .filter(({ templates }) => templates.some((template) => sameObject(template, refOf(object))))
      .map(({ revision }) => revision);
    if (revisions.length === 0) return [];
    const message = `Without ${object.metadata.name} you can no longer roll back to ${nameList(revisions)}.`;
    return { kind: 'needed-by-revision', message };
  });
}
