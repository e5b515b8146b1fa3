/** What an operator asks for, and the changes that the steps make. */
import { z } from 'zod';
import { unquoted } from '@/lib/base/text';
import { groupIdSchema } from '@/lib/capi/group';
import { LONGEST_REASON } from '@/lib/features/activity/change-event';
import { createGroupSchema, deleteGroupSchema } from '@/lib/features/groups/schemas';
import { cordonGroupSchema, drainGroupSchema, uncordonGroupSchema } from '@/lib/features/nodes/schemas';
import { clusterRefSchema } from '@/lib/kube/cluster-ref-schema';
import { normaliseVersion } from '@/lib/kube/version';
import { windowSchema } from './window-text';

/** Half of the clusters that can have a store at once, so that the pages keep the other half. */
const MOST_AT_ONCE = 16;
export const DEFAULT_AT_ONCE = 3;
const LONGEST_SOAK_SECONDS = 7 * 86_400;

export const versionSchema = z
  .string()
  .transform((text) => normaliseVersion(unquoted(text)))
  .pipe(z.string('Give a version with all three numbers, such as v1.35.0.'));

const imageName = z.string().transform(unquoted).pipe(z.string().min(1, 'Name the image.').max(500));

/** It names where the group is to be, and not where it was, so it can be made twice. */
const upgradeGroupSchema = z.object({
  type: z.literal('upgrade-group'),
  group: groupIdSchema,
  version: versionSchema.optional(),
  image: imageName.optional(),
  /** An earlier machine template to go back to, which spares the machines that still come from it. */
  template: z.string().optional(),
});

export const OPERATION_CHANGES = [upgradeGroupSchema] as const;

export const stepChangeSchema = z.discriminatedUnion('type', [
  upgradeGroupSchema,
  createGroupSchema,
  cordonGroupSchema,
  uncordonGroupSchema,
  drainGroupSchema,
  z.object({ type: z.literal('drain-nodes'), nodes: z.array(z.string()) }),
  deleteGroupSchema,
]);

export const soakSchema = z.number().min(0).max(LONGEST_SOAK_SECONDS, 'A soak can last 7 days at most.');

const pace = {
  soakSeconds: soakSchema.optional(),
  approval: z.enum(['waves', 'steps']).optional(),
  window: windowSchema.optional(),
  includeGitOwned: z.boolean().optional(),
};

/** A rule holds for the groups that match all that it names. The first one wins. */
const imageRuleSchema = z.object({
  from: imageName.optional(),
  group: z.string().optional(),
  /** The round that it is for. Without one, it is for the last. */
  version: versionSchema.optional(),
  to: imageName,
});

export const atOnceSchema = z
  .number('Give a whole number.')
  .int('Give a whole number.')
  .min(1, 'Give 1 or more.')
  .max(MOST_AT_ONCE, `Give ${MOST_AT_ONCE} or fewer.`);

const acrossClusters = {
  clusters: z.array(clusterRefSchema).min(1, 'Choose at least one cluster.'),
  canaries: z.array(clusterRefSchema).optional(),
  atOnce: atOnceSchema.optional(),
  images: z.array(imageRuleSchema).optional(),
  /** The names of the worker groups that go first. */
  order: z.array(z.string()).optional(),
  ...pace,
};

export const operationIdSchema = z
  .string()
  .regex(/^[a-z0-9]{12}$/, "An operation's ID has 12 letters and digits.");

const upgradeSchema = z.object({
  type: z.literal('upgrade'),
  to: versionSchema,
  /** The versions for the minor versions on the way. */
  via: z.array(versionSchema).optional(),
  ...acrossClusters,
});

const replaceImageSchema = z.object({ type: z.literal('replace-image'), ...acrossClusters });

const moveGroupSchema = z.object({
  type: z.literal('move-group'),
  cluster: clusterRefSchema,
  group: groupIdSchema,
  create: createGroupSchema,
  batch: z.number().int().min(1),
  ...pace,
});

export const operationRequestSchema = z.discriminatedUnion('type', [
  upgradeSchema,
  replaceImageSchema,
  moveGroupSchema,
  z.object({ type: z.literal('roll-back'), operation: operationIdSchema }),
  /** Resumes a halted operation, and approves the steps that wait for that. */
  z.object({ type: z.literal('continue'), operation: operationIdSchema }),
]);

/** Some steps of one cluster, in their order. */
export const stepReviewRequestSchema = z.object({
  operation: operationIdSchema,
  cluster: clusterRefSchema,
  steps: z
    .array(z.object({ index: z.number(), change: stepChangeSchema, viaGit: z.boolean().optional() }))
    .max(500),
});

const approvalSchema = z.object({ index: z.number(), risks: z.string(), mostMachines: z.number() });

export const startRequestSchema = z.object({
  request: operationRequestSchema,
  id: operationIdSchema,
  digest: z.string(),
  approvals: z.array(approvalSchema),
  accepted: z.array(z.string()),
  typedName: z.string().optional(),
  reason: z
    .string()
    .max(LONGEST_REASON, `The reason can have ${LONGEST_REASON} characters at most.`)
    .optional(),
});

export const steerRequestSchema = z.discriminatedUnion('action', [
  z.object({ action: z.literal('cancel'), operation: operationIdSchema }),
  z.object({ action: z.literal('skip'), operation: operationIdSchema, step: z.number() }),
]);

export type UpgradeGroup = z.infer<typeof upgradeGroupSchema>;
export type StepChange = z.infer<typeof stepChangeSchema>;
export type ImageRule = z.infer<typeof imageRuleSchema>;
export type FleetRequest = z.infer<typeof upgradeSchema | typeof replaceImageSchema>;
export type MoveGroup = z.infer<typeof moveGroupSchema>;
export type Pace = Pick<MoveGroup, keyof typeof pace>;
export type OperationRequest = z.infer<typeof operationRequestSchema>;
export type StepReviewRequest = z.infer<typeof stepReviewRequestSchema>;
export type Approval = z.infer<typeof approvalSchema>;
export type StartRequest = z.infer<typeof startRequestSchema>;
export type SteerRequest = z.infer<typeof steerRequestSchema>;
