/** A group's earlier revisions, and the ConfigMap that holds them. */
import { z } from 'zod';
import { LABEL } from '@/lib/capi/api';
import { blueprintSchema, type TemplateName } from '@/lib/capi/blueprint';
import { capacitySchema } from '@/lib/capi/capacity';
import type { GroupKind, KubeObject, ObjectRef, OwnerReference } from '@/lib/kube/object';
import { stringAt, withValue } from '@/lib/kube/path';
import { encodeStored, readStored, type StoredFormat } from '@/lib/stored';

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

const historySchema = z.looseObject({
  group: z.string(),
  /** The number of the revision that the group has now. */
  current: z.number(),
  /** The newest first. */
  revisions: z.array(revisionSchema),
});

export type PastRevision = z.infer<typeof revisionSchema>;
export type History = z.infer<typeof historySchema>;
export type Outgoing = Pick<PastRevision, Exclude<keyof typeof revisionSchema.shape, 'number'>>;

/** The key is also the label by which the ConfigMaps are found. */
export const HISTORY: StoredFormat<History> = {
  key: 'nodedeck.dev/history',
  version: 1,
  schema: historySchema,
};
export const CONFIG_MAP: GroupKind = { group: '', kind: 'ConfigMap' };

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
 * Adds a revision, once. `keeper` holds the kubeadm configuration that a control plane had until this change, and
 * so that of every revision which has not been given one yet.
 */
export function withRevision(history: History, outgoing: Outgoing, keeper?: TemplateName): History {
  if (history.revisions.some(({ change }) => change === outgoing.change)) return history;
  const revisions = [{ ...outgoing, number: history.current }, ...history.revisions].map(
    (revision, index) => {
      if (!keeper) return revision;
      const { blueprint, successor } = revision;
      return {
        ...revision,
        blueprint: { ...blueprint, bootstrap: blueprint.bootstrap ?? keeper },
        successor: index === 0 ? successor : { ...successor, bootstrap: successor.bootstrap ?? keeper },
      };
    },
  );
  return { ...history, current: history.current + 1, revisions };
}

/** The newest `limit` revisions, and always the last one that was fully Ready. */
export function trimmed(history: History, limit: number): History {
  const lastReady = history.revisions.findIndex(({ fullyReady }) => fullyReady);
  const revisions = history.revisions.filter(
    (_, index) => index < Math.min(limit, MOST_REVISIONS) || index === lastReady,
  );
  return { ...history, revisions };
}
