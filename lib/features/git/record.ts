/** What Nodedeck remembers of a proposal, to follow it from the pull request into the cluster. */
import { z } from 'zod';
import { differences } from '@/lib/base/differences';
import { valueAt, type Path } from '@/lib/base/path';
import type { StoredFormat } from '@/lib/base/stored';
import { clusterRefSchema } from '@/lib/kube/cluster-ref-schema';
import { refOf, type KubeObject } from '@/lib/kube/object';
import { objectRefSchema } from '@/lib/kube/object-ref-schema';
import { digestOfItems } from '@/lib/plan/digest';
import { targetOf, type Write } from '@/lib/plan/write';

const MOST_FIELDS = 100;

/** The values are hashed, since a script may hold a secret. */
const outcomeSchema = z.object({
  on: z.enum(['management', 'workload']),
  object: objectRefSchema,
  exists: z.boolean(),
  fields: z.array(z.tuple([z.array(z.union([z.string(), z.number()])), z.string()])),
});

const proposalSchema = z.looseObject({
  change: z.string(),
  cluster: clusterRefSchema,
  groups: z.array(z.string()),
  title: z.string(),
  by: z.string(),
  at: z.string(),
  /** Its `repositoryKey`. */
  repository: z.string(),
  number: z.number().int(),
  outcomes: z.array(outcomeSchema),
  /** Only an end is stored. The forge and the cluster are asked for the rest. */
  ended: z.object({ state: z.enum(['applied', 'closed']), at: z.string() }).optional(),
});

export type Outcome = z.infer<typeof outcomeSchema>;
export type ProposalRecord = z.infer<typeof proposalSchema>;

export const PROPOSAL: StoredFormat<ProposalRecord> = {
  key: 'nodedeck.dev/proposal',
  version: 1,
  schema: proposalSchema,
};

/** A list counts by its length and its items, so that defaults in the items do no harm. */
function leavesOf(value: unknown, path: Path): Path[] {
  if (typeof value !== 'object' || value === null) return [path];
  const children = Object.entries(value).flatMap(([key, child]) => leavesOf(child, [...path, key]));
  return Array.isArray(value) ? [[...path, 'length'], ...children] : children;
}

const hashAt = (object: unknown, path: Path): string => digestOfItems([valueAt(object, path) ?? null]);

export function outcomeOf(write: Write): Outcome {
  const { before, after, on } = write;
  const changes = before && after ? differences(before, after) : [];
  // A field that is removed may come back as a default, so it counts only where nothing is set.
  const set = changes.filter((each) => each.after !== undefined);
  const paths = (set.length > 0 ? set : changes).flatMap(({ path, after: value }) => leavesOf(value, path));
  const fields = paths
    .slice(0, MOST_FIELDS)
    .map((path): Outcome['fields'][number] => [[...path], hashAt(after, path)]);
  return { on, object: refOf(targetOf(write)), exists: !!after, fields };
}

export function hasComeTrue({ exists, fields }: Outcome, live: KubeObject | undefined): boolean {
  if (!exists) return !live || !!live.metadata.deletionTimestamp;
  return !!live && fields.every(([path, hash]) => hashAt(live, path) === hash);
}
