/** Every reason for which something can be stuck. The part of a kind before its slash is the API's `cause`. */
import type { Kinded } from '@/lib/base/kinded';
import type { RepairSuspension } from '@/lib/capi/health-check';
import type { LostVolume } from '@/lib/foresight/volume-loss';
import type { Unchecked } from '@/lib/kube/demands';
import type { NoParams } from '@/lib/plan/kinds';
import type { Subject } from '@/lib/plan/subject';
import type { NoFitReason } from '@/lib/scheduling/no-fit';

/** `name` is a machine's name in the lists: that of its node, once it has one. */
interface OfMachine {
  name: string;
}

interface OfDrain extends OfMachine {
  pods: Subject[];
}

interface OfHooks extends OfMachine {
  step: 'pre-drain' | 'pre-terminate';
  /** The keys of the annotations. */
  hooks: string[];
}

/** `message` quotes the provider. */
interface OfProvider extends OfMachine {
  message: string;
}

export interface NodeDownParams extends OfMachine {
  /** Quotes the node's condition Ready. */
  message?: string;
  outOfService: boolean;
}

export type PausedWork =
  | { type: 'rollout' | 'group-deletion' | 'scaling-up' | 'scaling-down' | 'repair' }
  | ({ type: 'machine-creation' | 'machine-deletion' } & OfMachine);

/** How a group whose new node would take a pod can get that node. */
export type GroupGrowth = 'manual' | 'autoscaled' | 'backing-off' | 'at-maximum';

/** Why a pod has no node. */
export interface PendingKinds {
  /** A new node of each of the `groups` would take the pod. */
  unschedulable: { reason: NoFitReason; groups: { name: string; growth: GroupGrowth }[] };
  /** `owner` is the kind of the pod's controller. */
  'unschedulable/volume-lost': { volumes: LostVolume[]; owner?: string };
  'unschedulable/scheduler-message': { message: string };
  'unknown/pending-pod': { unchecked: Unchecked[] };
}

/** Why a pod is not Ready. `status` is as kubectl shows it, and `message` quotes the kubelet. */
export type PodTrouble = Kinded<
  PendingKinds & {
    'node-down': { node: string };
    image: { status: string; message?: string };
    crash: { status: string; restarts: number };
    probe: NoParams;
    'not-started': { status: string; message?: string };
    terminating: NoParams;
  }
>;

/** Why a budget allows no eviction. `replica` is the worst of its pods that are not Ready. */
export interface BudgetHold {
  budget: Subject;
  healthy: number;
  required: number;
  expected: number;
  replica?: { pod: Subject; trouble: PodTrouble };
}

/** `rules` are the MachineDrainRules that ask for the wait, and `byLabel` says that a pod's own label does. */
interface OfWait extends OfDrain {
  rules: string[];
  byLabel: boolean;
}

export interface DiagnosisKinds extends PendingKinds {
  'drain-budget': OfDrain & { budgets: Subject[]; hold?: BudgetHold };
  'drain-finalizer': OfDrain & { finalizers: string[] };
  'drain-pod/eviction-refused': OfDrain;
  'drain-pod/completing': OfWait;
  'drain-pod/completed': OfWait;
  'drain-pod/stopping': OfDrain;
  volume: OfMachine & { volumes: string[] };
  hook: OfHooks;
  'hook/etcd': OfHooks;
  'provider/cannot-create': OfProvider;
  'provider/not-created': OfProvider;
  'provider/failed': OfProvider;
  'provider/cannot-delete': OfProvider;
  'provider/not-deleted': OfMachine & { infrastructureKind?: string };
  'never-joined': OfMachine;
  'never-joined/provider-id': OfMachine;
  'node-down': NodeDownParams;
  'node-down/pod-terminating': NodeDownParams;
  'missing-template': { templates: Subject[]; topology: boolean };
  /** `checks` has Cluster API's names for them. */
  'preflight/workers': { checks: string[]; prevents: 'adding' | 'repair' };
  /** `reasons` quotes the control plane's condition. */
  'preflight/control-plane': { reasons: string[] };
  paused: { work: PausedWork; pausedObject: Subject; by: 'annotation' | 'field' };
  'repair-suspended': RepairSuspension & { unhealthyNames: string[] };
  'autoscaler-maximum': { max: number; waitingPods: number };
  /** `error` quotes the autoscaler. */
  'autoscaler-backoff': { error?: string };
  finalizer: { finalizers: string[] };
  'unknown/machine': OfMachine & { state: 'deleting' | 'not-ready' | 'no-node'; readErrors: string[] };
  'unknown/stalled': { stalledForMs: number; readErrors: string[] };
}

export type DiagnosisKind = keyof DiagnosisKinds;
