/** What a workload's template should hold, and writing that into it. */
import { dequal as equal } from 'dequal';
import type { KubeObject, StringMap } from '@/lib/kube/object';
import { fieldsAt, listAt, withValue, type Fields } from '@/lib/base/path';
import type { Toleration } from '@/lib/kube/tolerations';
import { toSelectorTerm } from './document';
import { carries, inheritedBy, resolve, sameAffinity } from './resolve';
import { hasExpressions, isEmptyRule, NO_RULE, ruleForKind, ruleOf, type Affinity, type Rule } from './rule';
import { readable, withWorkloadRecord, type Placed, type WorkloadRecord } from './stored';
import { podSpecPath, toWorkload, type Template, type Workload } from './workload';

export type Own = Pick<Placed, 'scheduling' | 'adopted' | 'converted'>;

export interface Target extends Template {
  /** Missing where the template alone says it all. */
  record?: WorkloadRecord;
}

/** Whether something else has changed the template's terms since Nodedeck wrote them. */
export function isOverwritten({ record, affinity }: Workload): boolean {
  const placed = readable(record);
  return !!placed && !sameAffinity(affinity, resolve(placed.inherited, placed.scheduling));
}

/**
 * Terms that were set in Nodedeck hold whatever a chart writes. Terms that were found in the template follow
 * the chart, but not an edit on top of the resolved terms, which would make the namespace's the workload's own.
 */
export function ownOf(workload: Workload): Own {
  const record = readable(workload.record);
  const found: Own = { scheduling: ruleOf(workload.affinity), adopted: true, converted: {} };
  if (!record) return found;
  const { scheduling, adopted, converted, inherited } = record;
  const fromChart =
    isOverwritten(workload) && !isEmptyRule(found.scheduling) && !carries(workload.affinity, inherited);
  return adopted && fromChart ? found : { scheduling, adopted, converted };
}

function includes(list: Toleration[], toleration: Toleration): boolean {
  const full = (each: Toleration): Toleration => ({ operator: 'Equal', ...each });
  return list.some((each) => equal(full(each), full(toleration)));
}

/** The template with `wanted` in place of the tolerations that Nodedeck added earlier. */
export function tolerating(
  workload: Workload,
  wanted: Toleration[],
): { all: Toleration[]; added: Toleration[] } {
  const earlier = readable(workload.record)?.addedTolerations ?? [];
  const native = workload.tolerations.filter((each) => !includes(earlier, each));
  const added = wanted.filter((each, index) => !includes([...native, ...wanted.slice(0, index)], each));
  const kept = workload.tolerations.filter((each) => includes([...native, ...added], each));
  return { all: [...kept, ...added.filter((each) => !includes(kept, each))], added };
}

export function without(selector: StringMap, pairs: StringMap): StringMap {
  return Object.fromEntries(Object.entries(selector).filter(([key, value]) => pairs[key] !== value));
}

/** A converted pair stays out of the template only while a term speaks of its key. */
export function stillConverted({ converted, scheduling }: Own): StringMap {
  const keys = scheduling.required.filter(hasExpressions).flatMap((term) => term.map(({ key }) => key));
  return Object.fromEntries(Object.entries(converted).filter(([key]) => keys.includes(key)));
}

export function targetOf(workload: Workload, namespace: Rule, own = ownOf(workload)): Target {
  const inherited = inheritedBy(own.scheduling, ruleForKind(namespace, workload.kind));
  const { all, added } = tolerating(workload, [...inherited.tolerations, ...own.scheduling.tolerations]);
  const justConverted = without(own.converted, readable(workload.record)?.converted ?? {});
  const record = { ...readable(workload.record), ...own, inherited, addedTolerations: added };
  return {
    affinity: resolve(inherited, own.scheduling),
    nodeSelector: without(workload.nodeSelector, { ...justConverted, ...stillConverted(own) }),
    tolerations: all,
    record: own.adopted && equal(inherited, NO_RULE) ? undefined : record,
  };
}

export function sameTemplate(a: Template, b: Template): boolean {
  return (
    sameAffinity(a.affinity, b.affinity) &&
    equal(a.nodeSelector, b.nodeSelector) &&
    equal(a.tolerations, b.tolerations)
  );
}

function toNodeAffinity({ required, preferred }: Affinity): Fields {
  return {
    ...(required.length > 0 && {
      requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: required.map(toSelectorTerm) },
    }),
    ...(preferred.length > 0 && {
      preferredDuringSchedulingIgnoredDuringExecution: preferred.map(({ weight, term }) => ({
        weight,
        preference: toSelectorTerm(term),
      })),
    }),
  };
}

/** The object as `target` wants it. A part that already means the same stays as it is written. */
export function placed(object: KubeObject, target: Target): KubeObject {
  const current = toWorkload(object);
  const path = podSpecPath(object);
  let podSpec = fieldsAt(object, path) ?? {};
  const set = (place: string[], value: object): void => {
    podSpec = withValue(podSpec, place, Object.keys(value).length > 0 ? value : undefined);
  };
  if (!sameAffinity(current.affinity, target.affinity))
    set(['affinity', 'nodeAffinity'], toNodeAffinity(target.affinity));
  if (!equal(current.nodeSelector, target.nodeSelector)) set(['nodeSelector'], target.nodeSelector);
  if (!equal(current.tolerations, target.tolerations)) {
    const written = listAt(podSpec, ['tolerations']);
    const asWritten = (toleration: Toleration): unknown =>
      written[current.tolerations.findIndex((each) => equal(each, toleration))] ?? toleration;
    set(['tolerations'], target.tolerations.map(asWritten));
  }
  return withWorkloadRecord(withValue(object, path, podSpec), target.record);
}
