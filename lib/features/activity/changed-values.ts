/** The old and new values that an audit record may hold. A field that could have a secret or a file is left out. */
import { differences } from '@/lib/base/differences';
import type { Path } from '@/lib/base/path';
import { isClusterApi } from '@/lib/capi/ownership';
import { refOf, type KubeObject } from '@/lib/kube/object';
import { targetOf, type Write } from '@/lib/plan/write';

type Scalar = string | number | boolean | null;

export interface ChangedValue {
  /** As "Kind name". */
  object: string;
  field: string;
  /** `null` for a field that is not set. */
  before: Scalar;
  after: Scalar;
}

const MOST_VALUES = 50;

/** Below these keys stands whatever someone has typed, and even a number can be a PIN. */
const FREE_FORM = ['variables', 'patches', 'customVMXKeys', 'serverMetadata', 'status'];

const HARMLESS_TEXT = new RegExp(
  [
    /\.(version|failureDomain|maxSurge|maxUnavailable|instanceType|vmSize|flavor)$/,
    /\.(infrastructureRef|configRef|classRef)\.name$/,
    /\.cluster\.x-k8s\.io\/cluster-api-autoscaler-node-group-(min|max)-size$/,
  ]
    .map(({ source }) => source)
    .join('|'),
);

function isHarmless(path: Path, value: unknown): value is Scalar | undefined {
  if (path.some((key) => FREE_FORM.includes(String(key)))) return false;
  if (typeof value === 'string') return HARMLESS_TEXT.test(path.join('.'));
  return value === undefined || value === null || typeof value === 'number' || typeof value === 'boolean';
}

function valuesBetween(old: KubeObject, next: KubeObject): ChangedValue[] {
  const comparable = ({ spec, metadata: { annotations } }: KubeObject): object => ({
    metadata: { annotations },
    spec,
  });
  const object = `${next.kind} ${next.metadata.name}`;
  return differences(comparable(old), comparable(next)).flatMap(({ path, before, after }) =>
    isHarmless(path, before) && isHarmless(path, after)
      ? { object, field: path.join('.'), before: before ?? null, after: after ?? null }
      : [],
  );
}

/** `objects` are those that the plan has read. A new template is compared with the one whose place it takes. */
export function changedValues(writes: Write[], objects: KubeObject[] = []): ChangedValue[] {
  const known = writes.filter(
    (write) => isClusterApi(refOf(targetOf(write))) || targetOf(write).kind === 'Node',
  );
  const edits = known.flatMap(({ before, after }) => (before && after ? valuesBetween(before, after) : []));
  const ofTemplates = known.flatMap(({ before, after: created }) => {
    if (before || !created) return [];
    const replaced = objects.find(
      ({ kind, metadata }) =>
        kind === created.kind &&
        edits.some((edit) => edit.before === metadata.name && edit.after === created.metadata.name),
    );
    return replaced ? valuesBetween(replaced, created) : [];
  });
  return [...ofTemplates, ...edits].slice(0, MOST_VALUES);
}

export function formatChangedValue({ field, before, after }: ChangedValue): string {
  return `${field}: ${before ?? 'not set'} → ${after ?? 'not set'}`;
}
