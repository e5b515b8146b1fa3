/** The order of the groups as the ConfigMap of the Cluster Autoscaler's priority expander. */
import { autoscalingOf } from '@/lib/capi/settings/scaling';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import { blocker, note, warning } from '@/lib/plan/finding';
import { action, propose, type Proposal } from '@/lib/plan/proposal';
import { subjectFor } from '@/lib/plan/subject';
import type { Write } from '@/lib/plan/write';
import type { KubeObject } from '@/lib/kube/object';
import { stringAt, withValue } from '@/lib/base/path';
import { GENERAL_CRITERIA, inOrder } from './rules';
import { profileOf, whyNoCandidate } from './standing';
import { createdBy } from '@/lib/base/stored';

export const PRIORITIES_NAME = 'cluster-autoscaler-priority-expander';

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
): Proposal {
  const scopes = groupsIn(ref, objects).map((group) => ({ group, objects }));
  const candidates = scopes.filter((scope) => !whyNoCandidate(scope)).map(profileOf);
  const groups = inOrder(candidates, GENERAL_CRITERIA).flatMap(({ group }) =>
    group.object ? { ...group, object: group.object } : [],
  );
  const { on, namespace, seen, current } = home;
  const subjects = [subjectFor('ConfigMap', { namespace, name: PRIORITIES_NAME })];
  const asked = action('export-priorities', subjects, { groups: groups.length });
  if (groups.length === 0) return propose(asked, [blocker('no-groups', [], {})]);

  const entries = groups.map(
    ({ object }, place) => `${(groups.length - place) * STEP}:\n  - '${patternOf(object)}'\n`,
  );
  const text = `${HEADER}\n${entries.join('')}`;
  const earlier = stringAt(current, ['data', 'priorities']);
  const proposal = propose(asked);
  if (earlier === text) return proposal;

  const metadata = { name: PRIORITIES_NAME, namespace, annotations: createdBy(changeId) };
  const after = withValue(
    current ?? { apiVersion: 'v1', kind: 'ConfigMap', metadata },
    ['data', 'priorities'],
    text,
  );
  const { plan, summary } = proposal;
  plan.writes = [{ on, before: current, after, origins: [], commits: true }];
  summary.fields = [
    {
      label: 'Order of scale-ups',
      before: earlier ? 'as in the YAML diff' : 'not set',
      after: groups.map(({ name }) => name).join(', '),
    },
  ];
  plan.findings.push(note('expander', subjects, {}));
  if (earlier && !earlier.startsWith(HEADER)) plan.findings.push(warning('foreign-priorities', subjects, {}));
  if (!seen) plan.findings.push(warning('no-autoscaler/priorities', subjects, { namespace }));
  if (!groups.some(autoscalingOf)) plan.findings.push(warning('nothing-autoscales', subjects, {}));
  return proposal;
}
