/** The order of the groups as the ConfigMap of the Cluster Autoscaler's priority expander. */
import { autoscalingOf } from '@/lib/capi/settings/scaling';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import { emptyPlan, refusedPlan, type Plan, type Write } from '@/lib/changes/plan';
import type { KubeObject } from '@/lib/kube/object';
import { stringAt, withValue } from '@/lib/kube/path';
import { GENERAL_RULES, inOrder } from '@/lib/ranking/rules';
import { standingOf, whyNoCandidate } from '@/lib/ranking/standing';
import { createdBy } from '@/lib/stored';
import { count } from '@/lib/text';

export const PRIORITIES_NAME = 'cluster-autoscaler-priority-expander';

const TITLE = 'Export priorities';
const HEADER = '# Written by Nodedeck. The highest number wins.';
const STEP = 10;

/** The autoscaler reads its priorities where it writes its status. */
export interface AutoscalerHome {
  on: Write['on'];
  namespace: string;
  seen: boolean;
  current?: KubeObject;
}

/** The autoscaler's patterns are not anchored, so `web` alone would match `web-gpu` too. */
function patternOf({ kind, metadata }: KubeObject): string {
  return `^${[kind, metadata.namespace, metadata.name].join('/').replaceAll('.', '\\.')}$`;
}

export function planExportPriorities(
  { ref, objects }: ClusterSnapshot,
  home: AutoscalerHome,
  changeId: string,
): Plan {
  const scopes = groupsIn(ref, objects).map((group) => ({ group, objects }));
  const candidates = scopes.filter((scope) => !whyNoCandidate(scope)).map(standingOf);
  const groups = inOrder(candidates, GENERAL_RULES).flatMap(({ group }) =>
    group.object ? { ...group, object: group.object } : [],
  );
  if (groups.length === 0)
    return refusedPlan(TITLE, {
      kind: 'no-groups',
      message: 'This cluster has no worker group to put in order.',
    });

  const { on, namespace, seen, current } = home;
  const entries = groups.map(
    ({ object }, place) => `${(groups.length - place) * STEP}:\n  - '${patternOf(object)}'\n`,
  );
  const text = `${HEADER}\n${entries.join('')}`;
  const earlier = stringAt(current, ['data', 'priorities']);
  const plan = emptyPlan(TITLE, `Exported the priorities of ${count(groups.length, 'group')}`);
  if (earlier === text) return plan;

  const metadata = { name: PRIORITIES_NAME, namespace, annotations: createdBy(changeId) };
  const after = withValue(
    current ?? { apiVersion: 'v1', kind: 'ConfigMap', metadata },
    ['data', 'priorities'],
    text,
  );
  plan.writes = [{ on, before: current, after, origins: [], commits: true }];
  plan.fields = [
    {
      label: 'Order of scale-ups',
      before: earlier ? 'as in the YAML diff' : 'not set',
      after: groups.map(({ name }) => name).join(', '),
    },
  ];
  plan.notes.push({
    kind: 'expander',
    message:
      'The autoscaler follows this when it runs with --expander=priority. Export again after the groups change.',
  });
  if (earlier && !earlier.startsWith(HEADER))
    plan.warnings.push({
      kind: 'foreign-priorities',
      message: 'This replaces priorities that someone else wrote.',
    });
  if (!seen)
    plan.warnings.push({
      kind: 'no-autoscaler',
      message: `No Cluster Autoscaler seems to run, so this goes to its usual namespace, ${namespace}.`,
    });
  if (!groups.some(autoscalingOf))
    plan.warnings.push({
      kind: 'nothing-autoscales',
      message: 'No group scales automatically yet, so the order has no effect.',
    });
  return plan;
}
