import type { GitOpsOwner } from '@/lib/kube/gitops';
import type { NoParams } from '@/lib/plan/kinds';
import type { Goal } from './operation';

/** The subjects are groups, unless a comment says otherwise. */
export interface OperationKinds {
  findings: {
    // Of a plan as a whole.
    'left-out/owned': { owner: GitOpsOwner };
    'left-out/newer': { version: string };
    skew: { controlPlane: string; versions: string[] };
    'invalid/too-far': { from: string; to: string };
    'invalid/no-match': { what: 'group' | 'image' | 'canary'; name: string };
    'invalid/too-many-steps': { steps: number; most: number };
    'image/unseen': { images: string[] };
    'image/kept': { images: string[] };
    /** The subjects of these two are Clusters. */
    'nothing-to-do': NoParams;
    'idle-canaries': NoParams;
    'not-possible/move': NoParams;
    'no-way-back': NoParams;
    'window-after-term': { opensAt: string };
    'operations-unknown': { namespace: string; message: string };
    'in-operation/taken': { id: string; goal: Goal };
    'in-operation/unverified': { id: string };

    // Of one change.
    'in-operation/edit': { id: string; goal: Goal };
    'not-possible/control-plane-first': { version: string };
    'not-possible/no-image-field': NoParams;
    'removed-apis': { version: string };
    'removed-apis/none': { version: string };
    'removed-apis/unknown': { version: string; message: string };
    'control-plane-healthy': { members: number };
    'unsized-nodes': NoParams;
  };
  consents: {
    'image-version': { image: string; imageVersion: string; version: string };
  };
  actions: {
    'upgrade-group': { version?: string; image?: string };
  };
}

declare module '@/lib/plan/kinds' {
  interface KindsByFeature {
    operations: OperationKinds;
  }
}
