import type { Path } from '@/lib/base/path';
import type { NoParams } from '@/lib/plan/kinds';
import type { PatchFailure } from '@/lib/capi/topology/patches';
import type { GroupEffect } from '@/lib/foresight/machines/machines';

/** With no machine in any of its counts, the group changes in place. */
export interface GroupOfOtherCluster extends Pick<
  GroupEffect,
  'added' | 'removed' | 'replaced' | 'outdated'
> {
  name: string;
  /** Whether it is open that machines are replaced. */
  inDoubt: boolean;
}

export interface ResourceKinds {
  findings: {
    // The subject is the edited object.
    'gone/resource': NoParams;
    'gone/replaced-resource': NoParams;
    status: NoParams;
    'not-served': { apiVersion: string; servedVersion?: string };
    /** `problem` quotes the check against the kind's schema. */
    'invalid/schema': { path: Path; problem: string };
    'cluster-missing': { cluster: string };
    'shared/object': { clusters: string[] };
    'other-cluster': { clusters: string[] };
    'generated/by-controller': { owner: { kind: string; name: string } };
    'generated/by-class': NoParams;
    'generated/metadata': { key: string };
    'template-in-place/immutable': NoParams;
    'template-in-place/no-rollout': NoParams;
    'template-in-place/of-class': NoParams;
    'uncounted/machines': NoParams;
    'uncounted/repair': NoParams;
    finalizer: { finalizers: string[] };
    owners: NoParams;
    partial: { fields: string[] };
    pruned: NoParams;
    'pruned/cluster': NoParams;
    'pruned/in-use': { users: string[] };

    // These are about the other clusters of a ClusterClass that the edit changes.
    /** The subjects are the Cluster, and then its groups. */
    'shared/class': { groups: GroupOfOtherCluster[]; failure?: PatchFailure };
    'shared/class-unaffected': NoParams;
    /** `denial` quotes the API server. */
    'uncounted/unread-cluster': { denial: string };
    /** The subjects are the classes, whose clusters could be listed only in `namespaces`. */
    'uncounted/class-users': { namespaces: string[] };

    // The subject is a group that the edit changes.
    'deletes-group': NoParams;
    'fewer-than-two': { min: number };
    'capacity/stale-annotations': NoParams;
    'capacity/missing-annotations': NoParams;

    // The subject is a template that a group now refers to. `denial` says why its kind cannot be read.
    'missing-template/reference': NoParams;
    'unread-template': { denial: string };
  };
  consents: {
    'fewer-than-two': NoParams;
    /** The subjects are Clusters. */
    'shared/class': NoParams;
    'uncounted/class-users': NoParams;
    'uncounted/machines': NoParams;
    'uncounted/repair': NoParams;
    finalizer: NoParams;
    owners: NoParams;
  };
  actions: {
    'edit-resource': NoParams;
    'preview-manifests': NoParams;
  };
}

declare module '@/lib/plan/kinds' {
  interface KindsByFeature {
    resources: ResourceKinds;
  }
}
