/** The wording of every feature. The compiler demands an entry for each feature, and a function for each kind. */
import { GROUP_WORDING } from '@/lib/features/groups/wording';
import { CLUSTER_WORDING } from '@/lib/features/clusters/wording';
import { GIT_WORDING } from '@/lib/features/git/wording';
import { HISTORY_WORDING } from '@/lib/features/history/wording';
import { NODE_CONFIG_WORDING } from '@/lib/features/node-config/wording';
import { NODE_WORDING } from '@/lib/features/nodes/wording';
import { OPERATION_WORDING } from '@/lib/features/operations/wording';
import { PLACEMENT_WORDING } from '@/lib/features/placement/wording';
import { RANKING_WORDING } from '@/lib/features/ranking/wording';
import { REMEDY_WORDING } from '@/lib/features/remedies/wording';
import { RESOURCE_WORDING } from '@/lib/features/resources/wording';
import { ROLLOUT_WORDING } from '@/lib/features/rollouts/wording';
import { TEMPLATE_WORDING } from '@/lib/features/templates/wording';
import { FORESIGHT_WORDING } from '@/lib/foresight/wording';
import type { Entry, Finding } from '@/lib/plan/finding';
import type { Kinds, KindsByFeature, Table, TextOf, Wording } from '@/lib/plan/kinds';
import type { Subject } from '@/lib/plan/subject';
import { PLAN_WORDING } from '@/lib/plan/wording';

export const WORDINGS: { [Feature in keyof KindsByFeature]: Wording<KindsByFeature[Feature]> } = {
  plan: PLAN_WORDING,
  foresight: FORESIGHT_WORDING,
  clusters: CLUSTER_WORDING,
  git: GIT_WORDING,
  groups: GROUP_WORDING,
  history: HISTORY_WORDING,
  nodeConfig: NODE_CONFIG_WORDING,
  nodes: NODE_WORDING,
  operations: OPERATION_WORDING,
  placement: PLACEMENT_WORDING,
  ranking: RANKING_WORDING,
  remedies: REMEDY_WORDING,
  resources: RESOURCE_WORDING,
  rollouts: ROLLOUT_WORDING,
  templates: TEMPLATE_WORDING,
};

type Functions<Name extends Table> = Record<
  PropertyKey,
  (params: unknown, subjects: Subject[]) => TextOf<Name>
>;

function describerFor<Name extends Table>(table: Name): (entry: Entry<Kinds<Name>>) => TextOf<Name> {
  // The type of WORDINGS has already paired each kind with its parameters.
  const features = Object.values(WORDINGS) as Partial<Record<Name, Functions<Name>>>[];
  const functions = new Map(
    features.flatMap((feature) => Object.entries<Functions<Name>[string]>(feature[table] ?? {})),
  );
  return ({ kind, params, subjects }) => {
    const describe = functions.get(String(kind));
    if (!describe) throw new Error(`There is no wording for ${String(kind)}.`);
    return describe(params, subjects);
  };
}

const findingSentence = describerFor('findings');

export function describeFinding(finding: Finding): string {
  const { context = [] } = finding;
  return `${context.length > 0 ? `${context.join(', ')}: ` : ''}${findingSentence(finding)}`;
}

export const describeConsent = describerFor('consents');
export const describeAction = describerFor('actions');
export const describeOption = describerFor('options');
