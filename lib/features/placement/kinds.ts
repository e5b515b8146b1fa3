import type { NodeTerm, Requirement } from '@/lib/kube/node-terms';
import type { NoParams } from '@/lib/plan/kinds';
import type { NoFitReason } from '@/lib/scheduling/no-fit';
import type { Term } from './rule';

/** The number of required terms that each level has, when their product is too large. */
export interface TooManyPairings {
  namespaceTerms: number;
  workloadTerms: number;
}

/** Why the terms of both levels together leave a workload's pods without a node. */
interface NoNodeKinds {
  'contradiction/levels': { namespaceTerms: NodeTerm[]; workloadTerm: NodeTerm };
  /** `byNamespace`: some node matches the workload's own terms. */
  'no-node/workload': { required: Term[]; byNamespace: boolean };
  tainted: { taints: string[] };
}

export type NoNodeCause = {
  [Kind in keyof NoNodeKinds]: { kind: Kind; params: NoNodeKinds[Kind] };
}[keyof NoNodeKinds];

/** One term of the edited rule. `index` counts from 0. */
export interface TermPlace {
  list: 'required' | 'preferred';
  index: number;
}

/** The first subject is the Namespace. A second is the workload, if the change is about one. */
interface PlacementAction {
  restarting: number;
}

export interface PlacementKinds {
  findings: NoNodeKinds & {
    // The subjects are workloads.
    pairings: TooManyPairings;
    'controlled/workload': { controller: { kind: string; name: string } };
    'overwritten/terms': NoParams;
    restarts: NoParams;
    /** The pod after the first `restarted` finds no node, unless it `preempts` others. */
    'no-fit/workload': { restarted: number; pods: number; reason: NoFitReason; preempts: boolean };
    'stuck-pod': { pod: string };
    'no-way-back/placement': NoParams;
    'out-of-sync': NoParams;

    // The subject is the Namespace or the workload whose terms are meant.
    'contradiction/term': TermPlace & { expressions: Requirement[] };
    'no-node/term': TermPlace & { term: NodeTerm };
    'unreadable/placement-needed': NoParams;
    'unreadable/namespace-placement-needed': NoParams;
    'unreadable/placement-overwritten': NoParams;
    'unreadable/placement-skipped': NoParams;

    'nodes-unknown/placement': NoParams;
    'room-unknown/placement': NoParams;
  };
  actions: {
    'set-placement': PlacementAction;
    'sync-placement': PlacementAction;
    'roll-back-placement': PlacementAction;
  };
  options: {
    'replace-namespace-terms': NoParams;
    'skip-daemon-sets': NoParams;
    'widen-namespace-terms': { required: Term[] };
  };
}

declare module '@/lib/plan/kinds' {
  interface KindsByFeature {
    placement: PlacementKinds;
  }
}
