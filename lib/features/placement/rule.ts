/** What one level, a namespace or a workload, says about where pods run. */
import { z } from 'zod';
import type { NodeTerm, Preference } from '@/lib/kube/node-terms';
import type { Toleration } from '@/lib/kube/tolerations';

/** A term whose selector is `{}`. It allows every node, where an empty list of expressions allows none. */
export const EVERY_NODE = 'every-node';

export type Term = NodeTerm | typeof EVERY_NODE;

export interface Rule {
  required: Term[];
  preferred: Preference[];
  /** Frees a workload from all that its namespace says. */
  replace: boolean;
  /** Added to those that a pod template has of its own. */
  tolerations: Toleration[];
  /** For a namespace: its DaemonSets take nothing from it. Missing rather than false. */
  skipDaemonSets?: true;
}

/** Node affinity as a pod has it. Without required terms, every node qualifies. */
export interface Affinity {
  required: NodeTerm[];
  preferred: Preference[];
}

export const NO_RULE: Rule = { required: [], preferred: [], replace: false, tolerations: [] };

export const NO_CLUSTER_LEVEL =
  'There is no cluster-wide level: a namespace is an environment, and a rule belongs to one namespace or to one workload in it.';

export const tolerationSchema = z.object({
  key: z.string().optional(),
  operator: z.string().optional(),
  value: z.string().optional(),
  effect: z.string().optional(),
  tolerationSeconds: z.number().optional(),
});

const termSchema = z.array(
  z.object({
    key: z.string(),
    operator: z.string(),
    values: z.array(z.string()).optional(),
    field: z.literal(true).optional(),
  }),
);

/** The shape only. What is stored may break the rules and must still open; `problems.ts` judges edits. */
export const ruleSchema: z.ZodType<Rule> = z.object({
  required: z.array(z.union([termSchema, z.literal(EVERY_NODE)])),
  preferred: z.array(z.object({ weight: z.number(), term: termSchema })),
  replace: z.boolean(),
  tolerations: z.array(tolerationSchema),
  skipDaemonSets: z.literal(true).optional(),
});

export function hasExpressions(term: Term): term is NodeTerm {
  return term !== EVERY_NODE && term.length > 0;
}

export function isEmptyRule({ required, preferred, replace, tolerations, skipDaemonSets }: Rule): boolean {
  return !replace && !skipDaemonSets && required.length + preferred.length + tolerations.length === 0;
}

export function ruleOf(affinity: Affinity): Rule {
  return { ...NO_RULE, ...affinity };
}

export function skippingDaemonSets({ skipDaemonSets, ...rule }: Rule, skips: boolean | undefined): Rule {
  return skips ? { ...rule, skipDaemonSets: true } : rule;
}

/** What a namespace's rule says to a workload of this kind. */
export function ruleForKind(namespace: Rule, kind: string): Rule {
  return namespace.skipDaemonSets && kind === 'DaemonSet' ? NO_RULE : skippingDaemonSets(namespace, false);
}
