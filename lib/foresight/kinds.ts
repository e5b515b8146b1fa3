/** All that foresight can say, each kind with its parameters. Pods are in the parameters, because they come and go. */
import type { Hold } from '@/lib/capi/pause';
import type { PreflightFailure } from '@/lib/capi/preflight';
import type { Unchecked } from '@/lib/kube/demands';
import type { TemplateRole } from '@/lib/capi/topology/class-templates';
import type { Doubt, PatchFailure } from '@/lib/capi/topology/patches';
import type { Taint } from '@/lib/kube/taints';
import type { Entry } from '@/lib/plan/finding';
import type { NoParams } from '@/lib/plan/kinds';
import type { Withdrawal } from '@/lib/plan/node-impact';
import type { Subject } from '@/lib/plan/subject';
import type { NoFitReason } from '@/lib/scheduling/no-fit';
import type { DeletionHold } from './machines/deletions';
import type { FreedWork } from './machines/effect';
import type { GroupEffect, Pace } from './machines/machines';
import type { CreationObstacle } from './machines/obstacles';
import type { VolumeLoss } from './volume-loss';
import type { DataGap } from './workload-view';

export interface PlacedPod {
  namespace: string;
  name: string;
  node: string;
}

/** Why a pod is deleted rather than evicted. */
export type DeletionCause =
  | { kind: 'requested' }
  | { kind: 'node-not-drained' }
  /** By the MachineDrainRule `rule`, or else by its own label. */
  | { kind: 'skips-drain'; rule?: string }
  | { kind: 'taint-not-tolerated'; taint: Taint }
  | { kind: 'toleration-expires'; taint: Taint; seconds: number }
  | { kind: 'node-not-selected' };

/** Why a pod has no node. A StatefulSet does not even make a pod while an earlier `pod` is not ready. */
export type PendingReason = NoFitReason | { kind: 'waits-for-pod'; pod: string };

/** A replica that a budget waits for. It is `of` a workload, or a StatefulSet's pod by name. */
export interface MissingPod {
  of: Subject;
  reason: PendingReason;
}

/** Why a drain cannot take a pod. */
export type StallCause =
  /** By the MachineDrainRule `rule`, or else by its own label. */
  | { kind: 'waits-for-completion'; workload: Subject; rule?: string; ended: boolean }
  /** It tolerates the cordon, and the scheduler puts it back. */
  | { kind: 'pod-returns'; workload: Subject }
  /** Without finalizers, its node is unreachable. */
  | { kind: 'pod-does-not-stop'; workload: Subject; finalizers: string[] }
  /** The drain skips it, or else has run out of time for it. */
  | { kind: 'volume-stays-attached'; workload: Subject; skipped: boolean }
  | { kind: 'budgets-overlap'; budgets: Subject[] }
  | { kind: 'budget-allows-none'; budget: Subject; expected: number; unready: number; missing?: MissingPod }
  /** The pods that are evicted first are not replaced by ready ones. */
  | { kind: 'budget-runs-out'; budget: Subject; missing?: MissingPod };

export interface Stall {
  causes: { cause: StallCause; certain: boolean; pods: PlacedPod[] }[];
  nodes: string[];
  /** Whether any cause is certain. */
  certain: boolean;
}

/** How many pods, in the best simulation and in the worst. */
export interface PodRange {
  fewest: number;
  most: number;
}

/** A workload of which some pods find no node. Where there are many, only the first have a `reason`. */
export interface UnschedulableWorkload extends PodRange {
  workload: Subject;
  reason?: PendingReason;
}

/** Why the autoscaler does not help. Where none is known to run, `groups` are those in which one could. */
export type AutoscalerLimit = { kind: 'not-enough' } | { kind: 'not-running' | 'unknown'; groups: string[] };

/** `certain` is false when Cluster API may choose other machines than those of these pods. */
interface LostPods<Pod = PlacedPod> {
  pods: Pod[];
  certain: boolean;
}

/** Whether the change is to several groups, so that it must be said which of them wait. */
interface GroupHold {
  amongSeveral: boolean;
}

/** What a change is to a rollout that is under way. Only a control plane finishes its rollout first. */
export type ChangeInRollout = 'redirects' | 'deletes' | 'scales' | 'waits';

export interface MachineCounts extends Pick<GroupEffect, 'added' | 'removed' | 'replaced'> {
  pace?: Pace;
  /** Not all that a ClusterClass does could be worked out, so fewer may be replaced. */
  inDoubt?: true;
}

/** The machines that go. Unless `certain`, they are the candidates among which Cluster API chooses. */
export interface GoingMachines {
  machines: string[];
  certain: boolean;
  /** Some of them are not drained, or not any more. */
  undrained?: boolean;
}

export interface Capacity {
  cpus: number;
  memoryBytes: number;
}

/** `others` is for when some pods could be read. */
export interface UnknownPods {
  which: 'all' | 'others';
  gap: DataGap;
}

/** `unknown` is for when another prediction tells that some pods do not fit, or what was not checked. */
export type PodFit = { kind: 'unknown' } | { kind: 'all-fit'; waiting: number };

/** The fields in which a group's next templates differ. Their values stay out, since they may be secret. */
export interface NewTemplates {
  name: string;
  fields: Record<TemplateRole, string[]>;
  /** Where the size changes. */
  size?: Capacity;
}

export interface PredictionKinds {
  /** The subjects are those of the volumes, mostly claims. */
  'volume-lost': VolumeLoss & { certain: boolean };
  /** The subjects are the claims that pods use on the machines that go. */
  'volumes-unknown': { gap: DataGap };

  /** The subjects are the budgets, or the workloads that the drain waits for. */
  stall: Stall;
  /** The subjects are those of a stall. `workloads` lose pods when the time is up. */
  'drain-timeout': Stall & { seconds: number; workloads: Subject[] };

  // The subjects are workloads, and pods without a controller.
  stranded: PodRange & { workloads: UnschedulableWorkload[]; autoscaler?: AutoscalerLimit };
  deleted: LostPods<PlacedPod & { cause: DeletionCause; ofDaemonSet: boolean }> & { atOnce: boolean };
  'not-recreated': LostPods;
  'local-data': LostPods;
  /** `by` is the workload whose pod takes the victim's place. */
  preempted: PodRange & LostPods<PlacedPod & { by: Subject }>;
  outage: { workloads: { workload: Subject; replicas: number }[]; certain: boolean };
  /** Earlier changes move their pods, perhaps all to one node. */
  'outage/after-moves': NoParams;
  'cannot-return': { workloads: UnschedulableWorkload[] };
  moves: {
    pods: number;
    /** `at-least` when some pods are hidden, and `at-most` when Cluster API chooses the machines. */
    bound: 'exact' | 'at-least' | 'at-most';
    fit: PodFit;
    workloads: { workload: Subject; pods: number; replicas: number }[];
  };

  // These have no subjects.
  'moves/destinations': { groups: { name: string; pods: number }[] };
  'moves/empty-nodes': NoParams;
  'moves/none-affected': NoParams;
  'moves/pods-stay': NoParams;
  'pods-unknown': UnknownPods;

  /** The subjects are those of what was not checked. */
  unchecked: { what: Entry<UncheckedKinds> };

  /** The subjects are the DaemonSets. */
  'daemon-set-leaves': { withdrawals: Withdrawal[]; certain: boolean };

  /** The subject is the Node. */
  'in-maintenance': { by: string; reason: string; certain: boolean };

  // The subjects are Machines.
  freed: { work: FreedWork; certain: boolean };
  'still-held': { hold: DeletionHold };

  // The subjects are groups.
  'no-replacement': NonNullable<GroupEffect['blocked']>;
  'no-new-machines': GroupHold & { obstacle: CreationObstacle };
  'class/templates': { groups: NewTemplates[] };
  /** The review goes on as if these machines were replaced. */
  'class/may-replace': { groups: { name: string; machines: number }[]; doubts: Doubt[] };
  'class/patch-fails': PatchFailure;
  autoscaler: { growth: { group: string; nodes: number }[] };
  paused: GroupHold & { hold: Hold };
  preflight: GroupHold & { failures: PreflightFailure[] };
  'under-way/deletion': GroupHold & { machines: string[] };
  'under-way/rollout': GroupHold & { outdated: number; change: ChangeInRollout };
  'on-delete': GroupHold & { outdated: number };
  'in-place-update': GroupHold & { updaters: Subject[] };
  'machines/going': GoingMachines;
  'machines/of-group': MachineCounts & GoingMachines;
  'machines/reboot': { nodes: string[]; atOnce: number };
  /** `today` is missing when the groups have no machine yet. */
  peak: { peak: Capacity; today?: Capacity; replaces: boolean };
}

/** The predictions that destroy something, each of which takes a consent of the same kind. */
export interface LossKinds {
  'volume-lost': { certain: boolean };
  deleted: { pods: number; certain: boolean; atOnce: boolean };
  'not-recreated': { pods: number; certain: boolean };
  'local-data': { pods: number; certain: boolean };
  stranded: PodRange;
  'drain-timeout': NoParams;
  freed: { certain: boolean };
  'daemon-set-leaves': { certain: boolean };
  'no-replacement': { machines: number };
  'pods-unknown': Pick<UnknownPods, 'which'>;
}

export type Loss = Entry<LossKinds>;

/** What could make the outcome differ. */
export interface UncheckedKinds {
  pods: UnknownPods;
  budgets: { gap: DataGap };
  'daemon-sets': { gap: DataGap };
  'drain-rules': { gap: DataGap };
  'too-many-pods': NoParams;
  'choice-of-machines': NoParams;
  'labels-of-new-nodes': { labels: string[] };
  /** The subjects are workloads. */
  constraints: { constraints: Unchecked[]; pods: number };

  // The subjects are groups.
  'room-on-new-nodes': NoParams;
  'zone-of-new-nodes': NoParams;
  'machine-size': NoParams;
  'nodes-of-pool': NoParams;
}

export interface HeadlineKinds {
  'one-group': MachineCounts;
  'several-groups': MachineCounts;
  /** The subjects are the pools. */
  reboots: { nodes: number };
  nodes: { drained: string[]; removed: string[] };
  uncounted: NoParams;
  'patch-fails': NoParams;
  /** The subjects are the Clusters. */
  'other-clusters': NoParams;
  'no-machines': NoParams;
  /** `loss` is that of the worst prediction. */
  'in-place': { loss?: Loss };
}

/** What completes the headline. */
export interface ContextKinds {
  pace: Pace;
  'made-already': { machines: number };
  going: GoingMachines & { leaving: number };
  'no-machines': NoParams;
}

export interface ForesightKinds {
  consents: LossKinds;
}

declare module '@/lib/plan/kinds' {
  interface KindsByFeature {
    foresight: ForesightKinds;
  }
}
