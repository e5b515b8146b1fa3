/** What is stored of a group's past, and of the times at which a console was watching. */
import { z } from 'zod';
import type { StoredFormat } from '@/lib/base/stored';
import { blueprintSchema } from '@/lib/capi/blueprint';
import { capacitySchema } from '@/lib/capi/capacity';

export const MOST_ENTRIES = 1_000;

/** `user` is known for a change made in Nodedeck. Of any other, the API server keeps only the program's name. */
const authorSchema = z.looseObject({ user: z.string().optional(), manager: z.string().optional() });

const reasonSchema = z.looseObject({
  cause: z.enum(['rollout', 'health-check', 'autoscaler', 'scaling', 'person', 'unknown']),
  by: authorSchema.optional(),
  /** The node whose place a new machine takes. */
  replaces: z.string().optional(),
});

const at = z.string();
const node = z.string();
const fieldSchema = z.object({ label: z.string(), before: z.string(), after: z.string() });

const entrySchema = z.discriminatedUnion('kind', [
  reasonSchema.extend({ kind: z.enum(['machine-added', 'machine-removed']), at, node }),
  z.looseObject({ kind: z.enum(['node-not-ready', 'node-ready']), at, node }),
  z.looseObject({
    kind: z.literal('stalled'),
    at,
    cause: z.string(),
    summary: z.string(),
    wasStalled: z.literal(true).optional(),
  }),
  z.looseObject({ kind: z.enum(['stall-ended', 'first-seen']), at }),
  z.looseObject({
    kind: z.literal('changed'),
    at,
    by: authorSchema.optional(),
    fields: z.array(fieldSchema),
  }),
]);

const machineSchema = z.looseObject({
  node: z.string().optional(),
  machineSet: z.string().optional(),
  /** `down` is for a node that has been Ready before. */
  state: z.enum(['starting', 'ready', 'down', 'leaving']),
  /** Why it would be deleted, as far as its own conditions and marks tell. */
  removalCause: z.enum(['health-check', 'rollout']).optional(),
});

/** The group as it was last seen. The next look is compared with it, by whichever replica takes that. */
const observationSchema = z.looseObject({
  uid: z.string(),
  machines: z.record(z.string(), machineSchema),
  desired: z.number(),
  ready: z.number(),
  settings: z.record(z.string(), z.unknown()),
  revision: z.looseObject({
    blueprint: blueprintSchema,
    capacity: capacitySchema.optional(),
    fullyReady: z.boolean(),
    ready: z.number(),
    desired: z.number(),
  }),
  stall: z.looseObject({ cause: z.string(), summary: z.string() }).optional(),
});

const timelineSchema = z.looseObject({
  /** `NAMESPACE/NAME`. */
  cluster: z.string(),
  group: z.string(),
  /** The oldest first, in both lists. */
  entries: z.array(entrySchema),
  samples: z.array(z.looseObject({ at, ready: z.number(), desired: z.number() })),
  last: observationSchema,
  /** Why each machine that the group still lacks will come. */
  awaited: z.array(reasonSchema),
  /** Who lowered the count last. */
  shrunk: reasonSchema.optional(),
});

const coverageSchema = z.looseObject({ spans: z.array(z.object({ from: at, to: at })) });

export type Author = z.infer<typeof authorSchema>;
export type Reason = z.infer<typeof reasonSchema>;
export type TimelineEntry = z.infer<typeof entrySchema>;
export type SeenMachine = z.infer<typeof machineSchema>;
export type Observation = z.infer<typeof observationSchema>;
export type Timeline = z.infer<typeof timelineSchema>;
export type Sample = Timeline['samples'][number];
export type Coverage = z.infer<typeof coverageSchema>;
export type Span = Coverage['spans'][number];

/** The key is also the label by which the ConfigMaps are found. */
export const TIMELINE: StoredFormat<Timeline> = {
  key: 'nodedeck.dev/timeline',
  version: 1,
  schema: timelineSchema,
};
export const COVERAGE: StoredFormat<Coverage> = { ...TIMELINE, schema: coverageSchema };

/** The last sample from before `since` stays, since it holds until the next. */
export function trimmed(timeline: Timeline, since: string): Timeline {
  const { entries, samples } = timeline;
  const first = Math.max(
    samples.findLastIndex((sample) => sample.at <= since),
    0,
  );
  return {
    ...timeline,
    entries: entries.filter((entry) => entry.at > since).slice(-MOST_ENTRIES),
    samples: samples.slice(first).slice(-MOST_ENTRIES),
  };
}
