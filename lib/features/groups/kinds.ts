import type { SettingObstacle } from '@/lib/capi/settings/obstacle';
import type { IntOrPercent } from '@/lib/kube/int-or-percent';
import type { Taint } from '@/lib/kube/taints';
import type { NoParams } from '@/lib/plan/kinds';
import type { TemplateWarnings } from '@/lib/providers/warnings';
import type { SettingRules } from '@/lib/capi/settings/checks/problem';

/** Versions are without their `v`. */
export interface VersionFindings {
  'version-skew/newer-minor': { controlPlaneVersion: string };
  'version-skew/too-old': { controlPlaneVersion: string; mostMinors: number };
  'version-skew/kubeadm': { controlPlaneVersion: string };
  'version-skew/newer-patch': { controlPlaneVersion: string };
  'version-skew/no-suffix': { suffix: string };
  'version-skew/downgrade': { from: string };
  'version-skew/control-plane-downgrade': { from: string };
  'version-skew/skipped-minor': { nextMinor: string };
  /** The subjects of these two are the worker groups that lag. */
  'version-skew/workers-too-old': { mostMinors: number };
  'version-skew/workers-next': NoParams;
}

/** What becomes of a taint on the nodes that exist. */
export type TaintOutcome =
  'added' | 'now-kept' | 'no-longer-kept' | 'new-nodes-only' | 'removed' | 'left-on-nodes';

export interface MetadataKeys {
  map: 'labels' | 'annotations';
  keys: string[];
}

export interface CountOutsideRange {
  replicas: number;
  min: number;
  max: number;
  /** Cluster API moves a topology's count into the range. Any other count waits for the autoscaler. */
  topology: boolean;
}

export interface ZeroUnhealthyLimit {
  maxUnhealthy: IntOrPercent;
  machines: number;
}

/** What follows from an edit. The subject is the group, unless a comment says otherwise. */
export interface ConsequenceFindings {
  'scale-to-zero': NoParams;
  'count-kept': { replicas: number };
  'outside-range': CountOutsideRange;
  'no-autoscaler/range': NoParams;
  'quorum/members': { members: number };
  'shrink-management/certain': NoParams;
  'shrink-management/possible': NoParams;
  'hosted-control-plane': NoParams;
  'shrink-control-plane': { etcdMembers?: number };
  'roles-in-place': NoParams;
  'in-place/metadata': MetadataKeys;
  'at-join': MetadataKeys;
  'taints-at-join': { nodes: number };
  'taint/group': { taint: Taint; outcome: TaintOutcome; nodes: number };
  /** Only new nodes get `taint`. Today's keep `earlier`, which has another value. */
  'taint/old-value-stays': { taint: Taint; earlier: Taint; nodes: number };
  'no-execute/group': { taint: Taint };
  /** The subjects of these two are the other groups that the check watches. */
  'shared-check/changed': { check: string };
  'shared-check/left': { check: string; group: string };
  'rounds-to-zero': ZeroUnhealthyLimit;
  /** The subjects are the machines. */
  'may-repair': NoParams;
  'no-repair': NoParams;
  'no-repair/no-conditions': { check: string; watchesStartup: boolean };
  'hosts/no-selector': NoParams;
  'hosts/too-few': { needed: number; free: number };
  'hosts/none-for-surge': NoParams;
  'hosts/unknown': NoParams;
}

export interface LifecycleFindings {
  'gone/group': NoParams;
  'gone/source-group': NoParams;
  'invalid/no-group-name': NoParams;
  'invalid/group-name-taken': { name: string };
  'invalid/provider-not-installed': { templateKind: string };
  'invalid/foreign-provider': { ownTemplateKind: string };
  'no-source/template': { template: 'bootstrap' | 'machine'; group?: string };
  'no-source/worker-class': NoParams;
  'bootstrap-guessed': NoParams;
  'bootstrap-foreign': { source: string; templateKind: string };
  'other-os': { from: string; to: string; hasOwnImage: boolean };
  'not-possible/delete-pool': NoParams;
  'not-possible/delete-control-plane': NoParams;
  /** The subject is the group that is a template only. */
  'not-possible/delete-last-running-group': NoParams;
  /** `message` quotes the API server. */
  'use-unknown/group-templates': { message: string };
  'last-workers': NoParams;
  'well-known': NoParams;
}

export interface InheritanceFindings {
  'invalid/template-is-only-group': NoParams;
  'invalid/nothing-to-inherit': NoParams;
  /** The subjects of these three are groups that inherit. */
  heirs: NoParams;
  'left-out': NoParams;
  'may-leave-out': NoParams;
}

interface GroupFindings
  extends
    SettingRules,
    VersionFindings,
    TemplateWarnings,
    ConsequenceFindings,
    LifecycleFindings,
    InheritanceFindings {
  'not-possible/setting': { obstacle: SettingObstacle };
}

export interface GroupKinds {
  findings: GroupFindings;
  actions: {
    /** `replicas` is the new count, where that changes. */
    'configure-group': { replicas?: number | null };
    'sync-group': { replicas?: number | null };
    'create-group': NoParams;
    'delete-group': NoParams;
  };
  options: {
    /** `fields` has the labels of the form's fields that would change. */
    'hand-down': { fields: string[] };
  };
}

declare module '@/lib/plan/kinds' {
  interface KindsByFeature {
    groups: GroupKinds;
  }
}
