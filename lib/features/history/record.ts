/** A group's earlier revisions, and the ConfigMap that holds them. */
import { omit } from 'es-toolkit';
import { z } from 'zod';
import { LABEL } from '@/lib/capi/api';
import { blueprintSchema, type Blueprint, type TemplateName } from '@/lib/capi/blueprint';
import { capacitySchema } from '@/lib/capi/capacity';
import { CONFIG_MAP } from '@/lib/kube/config-map';
import type { KubeObject, ObjectRef, OwnerReference } from '@/lib/kube/object';
import { differences } from '@/lib/base/differences';
import { stringAt, withValue } from '@/lib/base/path';
import { encodeStored, readStored, type StoredFormat } from '@/lib/base/stored';

const revisionSchema = z.looseObject({
  number: z.number(),
  blueprint: blueprintSchema,
  /** As it stood when it was replaced. */
  fullyReady: z.boolean(),
  ready: z.number(),
  desired: z.number(),
  /** The size of a machine, as the autoscaler's annotations gave it. */
  capacity: capacitySchema.optional(),
  /** The change that ended it, and what that put in its place. */
  change: z.string(),
  replacedAt: z.string(),
  replacedBy: z.string().nullable(),
  successor: blueprintSchema,
});

/** Stored before the change is written, so that the revision outlasts a console that is killed. */
const pendingSchema = revisionSchema.omit({ number: true }).extend({
  configCopy: blueprintSchema.shape.bootstrap,
  /** Of the group's object, before the change. */
  generation: z.number(),
});

const historySchema = z.looseObject({
  group: z.string(),
  /** The number of the revision that the group has now. */
  current: z.number(),
  /** The newest first. */
  revisions: z.array(revisionSchema),
  pending: pendingSchema.optional(),
});

export type PastRevision = z.infer<typeof revisionSchema>;
export type History = z.infer<typeof historySchema>;
export type EndedRevision = Pick<PastRevision, Exclude<keyof typeof revisionSchema.shape, 'number'>>;

/** The key is also the label by which the ConfigMaps are found. */
export const HISTORY: StoredFormat<History> = {
  key: 'nodedeck.dev/history',
  version: 1,
  schema: historySchema,
};

const CONTENT = ['data', 'history.json'];

/** Far below what fills a ConfigMap. */
export const MOST_REVISIONS = 100;

export function emptyHistory(group: string): History {
  return { group, current: 1, revisions: [] };
}

/** `owner` is the group's MachineDeployment or control plane. By name, since `clusterctl move` changes UIDs. */
export function recordRef({ kind, metadata }: KubeObject): ObjectRef {
  const name = `nodedeck-history.${kind.toLowerCase()}.${metadata.name}`;
  return { ...CONFIG_MAP, name, namespace: metadata.namespace };
}

export function ownedBy({ apiVersion, kind, metadata }: KubeObject): OwnerReference[] {
  return [{ apiVersion, kind, name: metadata.name, uid: metadata.uid ?? '' }];
}

/** A record that a deleted namesake has left for the garbage collector is not this group's past. */
export function isLeftOver({ metadata: { ownerReferences = [] } }: KubeObject, owner: KubeObject): boolean {
  return ownerReferences.length > 0 && ownerReferences.every(({ uid }) => uid !== owner.metadata.uid);
}

/** `undefined` when it is damaged or of another format version. */
export function historyIn(record: KubeObject): History | undefined {
  return readStored(HISTORY, { [HISTORY.key]: stringAt(record, CONTENT) ?? '' });
}

export function toRecord(
  history: History,
  owner: KubeObject,
  cluster: string,
  existing?: KubeObject,
): KubeObject {
  const { name, namespace } = recordRef(owner);
  const base = existing ?? { apiVersion: 'v1', kind: CONFIG_MAP.kind, metadata: { name, namespace } };
  const labels = { ...base.metadata.labels, [HISTORY.key]: '', [LABEL.cluster]: cluster };
  const metadata = { ...base.metadata, labels, ownerReferences: ownedBy(owner) };
  return withValue({ ...base, metadata }, CONTENT, encodeStored(HISTORY, history));
}

/**
 * Adds a revision, once. `configCopy` holds the kubeadm configuration that a control plane had until this change, and
 * so that of every revision which has not been given one yet.
 */
export function withRevision(history: History, ended: EndedRevision, configCopy?: TemplateName): History {
  if (history.revisions.some(({ change }) => change === ended.change)) return history;
  const revisions = [{ ...ended, number: history.current }, ...history.revisions].map((revision, index) => {
    if (!configCopy) return revision;
    const { blueprint, successor } = revision;
    return {
      ...revision,
      blueprint: { ...blueprint, bootstrap: blueprint.bootstrap ?? configCopy },
      successor: index === 0 ? successor : { ...successor, bootstrap: successor.bootstrap ?? configCopy },
    };
  });
  return { ...history, current: history.current + 1, revisions };
}

export function withoutPending({ pending, ...rest }: History): History {
  return rest;
}

/** The history as it is if its pending change was written. */
export function withPendingWritten(history: History): History {
  const { pending } = history;
  if (!pending) return history;
  const ended = omit(pending, ['configCopy', 'generation']) as EndedRevision;
  return withRevision(withoutPending(history), ended, pending.configCopy);
}

/** Every blueprint that the history names, also in a pending change. */
export function blueprintsIn(history: History): Blueprint[] {
  return withPendingWritten(history).revisions.flatMap(({ blueprint, successor }) => [blueprint, successor]);
}

/** Decides by the group as it is now whether the pending change was written. */
export function settled(history: History, present: Blueprint, { metadata }: KubeObject): History {
  const { pending } = history;
  if (!pending) return history;
  // A kubeadm configuration and a withheld variable change nothing in a blueprint.
  const wasWritten =
    differences(pending.blueprint, pending.successor).length === 0
      ? (metadata.generation ?? 0) > pending.generation
      : differences(pending.blueprint, present).length > 0;
  return wasWritten ? withPendingWritten(history) : withoutPending(history);
}

/** Kubernetes notes whole seconds, and a machine from the very second of a change is the change's first. */
function endedAfter({ replacedAt }: Pick<EndedRevision, 'replacedAt'>, madeAt: string): boolean {
  return Date.parse(replacedAt) >= Date.parse(madeAt) + 1_000;
}

/**
 * The newest `limit` revisions, and always the last that was fully Ready, the last that had a Ready machine, and each
 * that a machine still runs on. A machine runs on the revision that was current when it was made.
 */
export function trimmed(history: History, limit: number, machinesMadeAt: string[] = []): History {
  const all = history.revisions;
  const kept = [
    all.find(({ fullyReady }) => fullyReady),
    all.find(({ ready }) => ready > 0),
    ...machinesMadeAt.map((time) => all.findLast((revision) => endedAfter(revision, time))),
  ];
  const revisions = all.filter(
    (revision, index) => index < Math.min(limit, MOST_REVISIONS) || kept.includes(revision),
  );
  return { ...history, revisions };
}
