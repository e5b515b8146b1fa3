/** The annotation in which a namespace or a workload keeps its terms. `docs/stored-data.md` describes it. */
import { z } from 'zod';
import type { KubeObject, StringMap } from '@/lib/kube/object';
import { withValue, type Fields } from '@/lib/base/path';
import type { Toleration } from '@/lib/kube/tolerations';
import { encodeStored, readStored, type StoredFormat } from '@/lib/base/stored';
import { schedulingSchema, toScheduling } from './document';
import { isEmptyRule, NO_RULE, tolerationSchema, type Rule } from './rule';

export const PLACEMENT_KEY = 'nodedeck.dev/placement';

export interface NamespaceRecord {
  scheduling: Rule;
  previous: Rule;
}

/** A workload's own terms, and what is needed to take Nodedeck's part out of its template again. */
export interface Placed {
  scheduling: Rule;
  /** Its terms were found in its template, so its chart may still change them. */
  adopted: boolean;
  /** What it had from its namespace when it was last written. */
  inherited: Rule;
  addedTolerations: Toleration[];
  /** The pairs of its nodeSelector that have become terms. */
  converted: StringMap;
}

export interface WorkloadRecord extends Placed {
  /** What the last change was made to. A namespace keeps its earlier terms itself. */
  previous?: { level: 'namespace' } | { level: 'workload'; template: Rule; placed?: Placed };
}

/** A record is there, but damaged or from a later release. Nothing may be derived from it. */
export const UNREADABLE = 'unreadable';

export type Stored<Record> = Record | typeof UNREADABLE | undefined;

const rule = schedulingSchema.default(NO_RULE);

const placedSchema = z.looseObject({
  scheduling: rule,
  adopted: z.boolean().default(false),
  inherited: rule,
  addedTolerations: z.array(tolerationSchema).default([]),
  converted: z.record(z.string(), z.string()).default({}),
});

const NAMESPACE: StoredFormat<NamespaceRecord> = {
  key: PLACEMENT_KEY,
  version: 1,
  schema: z.looseObject({ scheduling: rule, previous: rule }),
};

const WORKLOAD: StoredFormat<WorkloadRecord> = {
  key: PLACEMENT_KEY,
  version: 1,
  schema: placedSchema.extend({
    previous: z
      .discriminatedUnion('level', [
        z.looseObject({ level: z.literal('namespace') }),
        z.looseObject({ level: z.literal('workload'), template: rule, placed: placedSchema.optional() }),
      ])
      .optional(),
  }),
};

function read<Record>(
  format: StoredFormat<Record>,
  { metadata: { annotations } }: KubeObject,
): Stored<Record> {
  return annotations?.[PLACEMENT_KEY] === undefined
    ? undefined
    : (readStored(format, annotations) ?? UNREADABLE);
}

export const namespaceRecordOf = (object: KubeObject): Stored<NamespaceRecord> => read(NAMESPACE, object);
export const workloadRecordOf = (object: KubeObject): Stored<WorkloadRecord> => read(WORKLOAD, object);

export function readable<Record>(stored: Stored<Record>): Record | undefined {
  return stored === UNREADABLE ? undefined : stored;
}

const unlessEmpty = (given: Rule): Fields | undefined =>
  isEmptyRule(given) ? undefined : toScheduling(given);

function placedFields({
  scheduling,
  adopted,
  inherited,
  addedTolerations,
  converted,
  ...later
}: Placed): Fields {
  return {
    ...later,
    scheduling: toScheduling(scheduling),
    adopted: adopted || undefined,
    inherited: unlessEmpty(inherited),
    addedTolerations: addedTolerations.length > 0 ? addedTolerations : undefined,
    converted: Object.keys(converted).length > 0 ? converted : undefined,
  };
}

function annotated(object: KubeObject, format: StoredFormat<object>, record: Fields | undefined): KubeObject {
  return withValue(
    object,
    ['metadata', 'annotations', PLACEMENT_KEY],
    record && encodeStored(format, record),
  );
}

export function withNamespaceRecord(object: KubeObject, record: NamespaceRecord | undefined): KubeObject {
  return annotated(
    object,
    NAMESPACE,
    record && {
      ...record,
      scheduling: toScheduling(record.scheduling),
      previous: unlessEmpty(record.previous),
    },
  );
}

export function withWorkloadRecord(object: KubeObject, record: WorkloadRecord | undefined): KubeObject {
  if (!record) return annotated(object, WORKLOAD, undefined);
  const { previous, ...placed } = record;
  const earlier = previous?.level === 'workload' && {
    template: unlessEmpty(previous.template),
    placed: previous.placed && placedFields(previous.placed),
  };
  return annotated(object, WORKLOAD, {
    ...placedFields(placed),
    previous: previous && { ...previous, ...earlier },
  });
}
