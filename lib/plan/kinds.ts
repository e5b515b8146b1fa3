/**
 * The kinds of thing that a review can say, each with the type of its parameters. A feature adds its own by extending
 * `KindsByFeature`, so this layer stays typed by kind and still imports no feature.
 */
import type { GitOpsOwner } from '@/lib/kube/gitops';
import type { Subject } from './subject';

/** For a kind that its subjects describe fully. */
export type NoParams = Record<string, never>;

/** The kinds that any plan can have. */
export interface PlanKinds {
  findings: {
    /** A reader of input (a schema, or the syntax of a label) has refused a value. `problem` quotes that reader. */
    invalid: { problem: string };
    /** The API server has refused a write. `message` quotes it. */
    refused: { message: string; fieldPath?: string };
    'refused/missing-right': { message: string };
    'api-server/warning': { message: string };
    'api-server/skipped-write': { verb: WriteVerb; message: string };
    gitops: { owner: GitOpsOwner };
    'read-only': NoParams;
  };
  consents: {
    /** The loss is large, so the operator types the subject's name instead of ticking a box. */
    'typed-name': NoParams;
  };
}

export type WriteVerb = 'create' | 'change' | 'delete';

export interface KindsByFeature {
  plan: PlanKinds;
}

/** What the wording of each table makes. */
interface Texts {
  findings: string;
  /** The label of the box that the operator ticks. */
  consents: string;
  /** `accepted` is for when the writes are accepted, which is not yet done: "Scaling default to 9". */
  actions: { title: string; accepted: string };
  /** The label of a box that changes what is reviewed. */
  options: string;
}

export type Table = keyof Texts;
export type TextOf<Name extends Table> = Texts[Name];

type Intersection<Union> = (Union extends unknown ? (each: Union) => void : never) extends (
  all: infer All,
) => void
  ? All
  : never;

/** One table of all features: each kind with its parameters. */
export type Kinds<Name extends Table> = Intersection<
  Extract<KindsByFeature[keyof KindsByFeature], Record<Name, unknown>>[Name]
>;

/** A feature's wording: a function for each of its kinds. Sentences are made there, and nowhere else. */
export type Wording<FeatureKinds> = {
  [Name in keyof FeatureKinds & Table]: {
    [Kind in keyof FeatureKinds[Name]]: (
      params: FeatureKinds[Name][Kind],
      subjects: Subject[],
    ) => Texts[Name];
  };
};

/**
 * A kind may name its cause after a slash, as in `invalid/even-etcd-members`. Scripts see only the part before it,
 * which stays the same from release to release.
 */
export function publicKind(kind: string): string {
  return kind.replace(/\/.*/, '');
}
