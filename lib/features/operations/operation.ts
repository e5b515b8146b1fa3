/** An operation as it is stored. docs/stored-data.md describes the format. */
import { z } from 'zod';
import { groupIdSchema } from '@/lib/capi/group';
import { clusterRefSchema } from '@/lib/kube/cluster-ref-schema';
import { stepChangeSchema } from './schemas';
import { windowSchema } from './window-text';

const time = z.iso.datetime();

const haltSchema = z.object({
  kind: z.enum([
    'worse',
    'refused',
    'stalled',
    'unhealthy',
    'drain-stopped',
    'frozen',
    'unreachable',
    'term-ended',
  ]),
  at: time,
  /** Names of objects, and quotes from a review or an API server. They are only shown. */
  details: z.array(z.string()),
});

/** What a step notes before it writes, to tell later how far it is. */
const baselineSchema = z.object({
  /** Of the review that it is applied with. */
  digest: z.string(),
  objectName: z.string().optional(),
  /** The group's object has taken the change up once it has this generation. */
  generation: z.number(),
  machines: z.number(),
  /** When the newest of those machines was made. */
  newest: z.string(),
  /** The workloads that were not healthy, and when the newest workload was made. */
  unhealthy: z.array(z.string()),
  newestWorkload: z.string(),
  /** The nodes of a drain. */
  queue: z.array(z.string()).optional(),
});

const stepSchema = z.object({
  cluster: clusterRefSchema,
  /** A drain of single nodes has none. */
  group: groupIdSchema.optional(),
  /** Whoever steers the operation must be allowed to patch this object. */
  home: z.object({ group: z.string(), kind: z.string(), name: z.string() }).optional(),
  wave: z.number(),
  change: stepChangeSchema,
  changeId: z.string(),
  /** How many machines or nodes it is expected to handle, and how many it may. */
  machines: z.number(),
  mostMachines: z.number(),
  approval: z.enum(['needed', 'given']).optional(),
  typedName: z.string().optional(),
  soakSeconds: z.number().optional(),
  /** It opens a pull request in place of writing. */
  viaGit: z.boolean().optional(),

  phase: z.enum([
    'pending',
    'applying',
    'proposed',
    'running',
    'checking',
    'soaking',
    'done',
    'skipped',
    'cancelled',
  ]),
  startedAt: time.optional(),
  endedAt: time.optional(),
  halt: haltSchema.optional(),
  /** What a roll back restores. */
  before: z
    .object({
      version: z.string().optional(),
      image: z.string().optional(),
      template: z.string().optional(),
      cordoned: z.array(z.string()).optional(),
    })
    .optional(),
  baseline: baselineSchema.optional(),
  /** `done` counts machines or nodes, and `mark` rises with anything that counts as progress. */
  progress: z.object({ done: z.number(), mark: z.number(), at: time }).optional(),
  /** The web address of its pull request. */
  pullRequest: z.string().optional(),
  troubleSince: time.optional(),
  soakingSince: time.optional(),
  /** Whether its soak has ever begun. */
  soaked: z.boolean().optional(),
});

const goalSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('upgrade'), version: z.string() }),
  z.object({ type: z.literal('replace-image') }),
  z.object({ type: z.literal('move-group'), from: z.string(), to: z.string() }),
  z.object({ type: z.literal('roll-back'), operation: z.string() }),
  z.object({ type: z.literal('drain'), nodes: z.array(z.string()) }),
]);

export const operationSchema = z.object({
  id: z.string(),
  goal: goalSchema,
  createdAt: time,
  startedBy: z.string(),
  reason: z.string().optional(),
  /** Whose rights the steps take. Only someone who has signed in has `groups`. */
  actor: z.object({ username: z.string(), groups: z.array(z.string()).optional() }),
  approvedUntil: time,
  /** The kinds of the consents that were given, and by cluster the digest of the risks that were shown. */
  accepted: z.array(z.string()),
  risks: z.record(z.string(), z.string()),
  window: windowSchema.optional(),
  /** Whether the first wave is that of the canaries. */
  hasCanaries: z.boolean().optional(),
  cancelledBy: z.string().optional(),
  steps: z.array(stepSchema),
});

export type Operation = z.infer<typeof operationSchema>;
export type Step = z.infer<typeof stepSchema>;
export type Goal = z.infer<typeof goalSchema>;
export type Halt = z.infer<typeof haltSchema>;
export type Baseline = z.infer<typeof baselineSchema>;
