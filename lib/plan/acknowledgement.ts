/** A controller's word that its cache holds an earlier write, for which a later write waits. */
import { listAt, numberAt, stringAt, type Path } from '@/lib/base/path';
import type { KubeObject, ObjectRef } from '@/lib/kube/object';

export interface Acknowledgement {
  object: ObjectRef;
  generation: number;
  /** The condition that this controller writes, and the path of its list. Without one, the status itself tells. */
  condition?: { list: Path; type: string };
}

export function isAcknowledged({ generation, condition }: Acknowledgement, object: KubeObject): boolean {
  const report = condition
    ? listAt(object, condition.list).find((each) => stringAt(each, ['type']) === condition.type)
    : object.status;
  return (numberAt(report, ['observedGeneration']) ?? 0) >= generation;
}

/** The same number, as kubectl finds it. */
export function observedGenerationPath({ condition }: Acknowledgement): string {
  const report = condition ? `${condition.list.join('.')}[?(@.type=="${condition.type}")]` : 'status';
  return `{.${report}.observedGeneration}`;
}
