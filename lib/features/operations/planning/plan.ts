/** The steps of an operation, before anybody has reviewed them. */
import { chunk, partition } from 'es-toolkit';
import type { Group } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import { groupSubject } from '@/lib/features/groups/findings';
import type { ImageChoice } from '@/lib/features/operations/images';
import type { Goal, Step } from '@/lib/features/operations/operation';
import {
  DEFAULT_AT_ONCE,
  type FleetRequest,
  type Pace,
  type StepChange,
} from '@/lib/features/operations/schemas';
import type { Window } from '@/lib/features/operations/window-text';
import { clusterKey, type ClusterRef } from '@/lib/kube/cluster-ref';
import { gitOpsOwner } from '@/lib/kube/gitops';
import { refOf, type KubeObject } from '@/lib/kube/object';
import { inContext, warning, type Finding } from '@/lib/plan/finding';

/** What the management cluster alone knows. */
export interface ClusterFacts {
  ref: ClusterRef;
  groups: Group[];
  objects: KubeObject[];
  machines?: Machine[];
  /** The names of the groups whose changes can be proposed in Git. */
  proposable?: string[];
}

export type PlannedStep = Pick<
  Step,
  'cluster' | 'group' | 'home' | 'wave' | 'change' | 'machines' | 'approval' | 'soakSeconds' | 'viaGit'
>;

export interface PlannedImage extends ImageChoice {
  cluster: ClusterRef;
  group: string;
  /** The image that the group has today. */
  from: string;
  version?: string;
}

export interface OperationPlan {
  goal: Goal;
  steps: PlannedStep[];
  findings: Finding[];
  images: PlannedImage[];
  window?: Window;
  hasCanaries?: boolean;
}

const DECLARATIVE: StepChange['type'][] = ['upgrade-group', 'create-group', 'delete-group'];

export function stepFor(
  { ref, proposable }: ClusterFacts,
  group: Group,
  change: StepChange,
  machines: number,
): PlannedStep {
  const { group: apiGroup, kind, name } = refOf(group.home.object);
  return {
    cluster: ref,
    group: { name: group.name, kind: group.kind },
    home: { group: apiGroup, kind, name },
    wave: 0,
    change,
    machines,
    ...(proposable?.includes(group.name) && DECLARATIVE.includes(change.type) && { viaGit: true }),
  };
}

/** Says why a group is left out, if it is. */
export function ownerFinding(
  { ref, proposable }: ClusterFacts,
  group: Group,
  { includeGitOwned }: Pace,
): Finding | undefined {
  const owner = gitOpsOwner(group.home.object);
  if (!owner || includeGitOwned || proposable?.includes(group.name)) return undefined;
  return inContext([clusterKey(ref)], warning('left-out/owned', [groupSubject(group)], { owner }));
}

/** `lanes` has each cluster's steps, in their order. The canaries make the first waves. */
export function inWaves(
  lanes: PlannedStep[][],
  request: FleetRequest,
): Pick<OperationPlan, 'steps' | 'hasCanaries'> {
  const { canaries = [], atOnce = DEFAULT_AT_ONCE, soakSeconds, approval } = request;
  const keys = canaries.map(clusterKey);
  const [first, rest] = partition(
    lanes.filter((lane) => lane.length > 0),
    ([step]) => !!step && keys.includes(clusterKey(step.cluster)),
  );
  const steps = [...chunk(first, atOnce), ...chunk(rest, atOnce)].flatMap((own, wave) =>
    own.flatMap((lane) =>
      lane.map((step, index): PlannedStep => {
        // The review at the start is the approval of the steps that begin at once.
        const isGated = index === 0 ? approval && wave > 0 : approval === 'steps';
        return { ...step, wave, ...(soakSeconds && { soakSeconds }), ...(isGated && { approval: 'needed' }) };
      }),
    ),
  );
  return { steps, hasCanaries: first.length > 0 };
}
