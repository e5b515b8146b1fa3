import type { NoParams } from '@/lib/plan/kinds';

/** A step of a Machine's deletion that can be skipped. */
export type SkippedStep = 'skip-drain' | 'skip-volume-wait';

/** The subject is the Pod, Machine or Node that the remedy is for, unless a comment says otherwise. */
export interface RemedyKinds {
  findings: {
    'gone/remedy-pod': NoParams;
    'moved/pod': { node: string };
    mirror: NoParams;
    'already-deleting': NoParams;
    'finalizers-removed': NoParams;
    'pod-deleted': NoParams;
    'budgets-unknown/delete-pod': NoParams;
    /** The subject is the PodDisruptionBudget. */
    'budget-broken': { required: number; left: number };
    /** The subject is the pod's owner. */
    'pod-owner': NoParams;

    'gone/remedy-machine': NoParams;
    'not-deleting': { step: SkippedStep };
    'skip-drain': NoParams;
    'skip-volume-wait': NoParams;
    /** The subject is the Cluster or the Machine, whichever is paused. */
    'paused/machine-deletion': NoParams;
    'volumes-next': NoParams;

    'gone/remedy-node': NoParams;
    'node-ready': NoParams;
    'out-of-service': NoParams;
    'kubelet-reported': NoParams;
    'taint-stays': NoParams;
  };
  consents: {
    'stop-pod': NoParams;
    'remove-finalizers': { finalizers: string[] };
    'skip-drain': NoParams;
    'skip-volume-wait': NoParams;
    'node-powered-off': NoParams;
  };
  actions: {
    'delete-pod': NoParams;
    'skip-drain': NoParams;
    'skip-volume-wait': NoParams;
    'mark-out-of-service': NoParams;
  };
}

declare module '@/lib/plan/kinds' {
  interface KindsByFeature {
    remedies: RemedyKinds;
  }
}
