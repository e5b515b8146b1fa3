/** Creating, editing and deleting a KubeletConfig, with the checks that the operator makes only afterwards. */
import { dequal as equal } from 'dequal';
import { formatLabelList } from '@/lib/capi/settings/node-metadata';
import { differences } from '@/lib/base/differences';
import { merge } from '@/lib/plan/merge';
import { blocker, warning, type Finding } from '@/lib/plan/finding';
import { isBlocked } from '@/lib/plan/plan';
import { action, propose, type FieldChange, type Proposal } from '@/lib/plan/proposal';
import { objectSubject, subjectFor } from '@/lib/plan/subject';
import { targetOf } from '@/lib/plan/write';
import { Draft } from '@/lib/kube/draft';
import { dnsLabelProblem, labelKeyProblem, labelValueProblem } from '@/lib/kube/names';
import type { KubeObject } from '@/lib/kube/object';
import { valueAt } from '@/lib/base/path';
import { describeKubelet } from '@/lib/features/node-config/kubelet-describe';
import { reviewAllocatable } from '@/lib/features/node-config/kubelet-review';
import { withAllThresholds } from '@/lib/capi/kubelet/rules';
import { KUBELET_CONFIG, MCO_GROUP } from '@/lib/kube/machine-config-operator';
import {
  HIGHEST_SUFFIX,
  matchesPool,
  refusals,
  REFUSED_BY_SOME,
  suffixOf,
  VALUE_PATHS,
  valuesOf,
  winnerOn,
} from './kubelet-config';
import { createdBy, isCreatedBy } from '@/lib/base/stored';
import { describeConflicts } from '@/lib/features/node-config/describe';
import type { KubeletShift } from '@/lib/capi/kubelet/allocatable';
import { reserveOf, reserveWinnerOn, withReserve } from './reserve';
import { addReboots, nodesIn, type OperatorState } from './reboots';
import type { KubeletConfigValues, SaveKubeletConfig } from '@/lib/features/node-config/schemas';
import { checkKubelet } from '@/lib/features/node-config/rules';

const nameOf = (object: KubeObject): string => object.metadata.name;
const isConfig = ({ kind }: KubeObject): boolean => kind === KUBELET_CONFIG.kind;

/** Fills the plan with the draft's writes, and with what they do to each pool. */
function addWritesAndEffects<Change>(
  proposal: Proposal<Change>,
  state: OperatorState,
  draft: Draft,
  name: string,
): void {
  const { plan } = proposal;
  const [configs, pools] = [
    draft.objects.filter(isConfig),
    draft.objects.filter((object) => !isConfig(object)),
  ];
  const own = configs.find((config) => nameOf(config) === name);
  for (const [index, pool] of pools.entries()) {
    const earlier = state.pools[index] ?? pool;
    const [old, next] = [winnerOn(earlier, state.pools, state.configs), winnerOn(pool, pools, configs)];
    const [before, after] = [valuesOf(old), valuesOf(next)];
    const subjects = [objectSubject(pool)];
    const nodes = nodesIn(state, pool);
    const [oldSource, source] = [
      reserveWinnerOn(earlier, state.pools, state.configs),
      reserveWinnerOn(pool, pools, configs),
    ];
    const members = nodes.map(({ node }) => node);
    const [oldReserve, reserve] = [reserveOf(pool, members, oldSource), reserveOf(pool, members, source)];
    const shift: KubeletShift = {
      before: withReserve(before.kubelet, oldReserve),
      after: withReserve(after.kubelet, reserve),
      platform: 'openshift',
      automaticReserve: { before: oldReserve.automatic, after: reserve.automatic },
    };
    if (own && next && next !== own && matchesPool(own, pool))
      plan.findings.push(warning('overridden', subjects, { by: nameOf(next), setsReserve: source === own }));
    if (
      own &&
      !matchesPool(own, pool) &&
      [old, oldSource].some((each) => each && nameOf(each) === name && ![next, source].includes(own))
    ) {
      plan.findings.push(warning('left-behind', subjects, { config: name }));
      continue;
    }
    if (own && old && next === own && nameOf(old) !== name) {
      const backAtDefault = differences(shift.before, shift.after)
        .filter((each) => each.after === undefined)
        .map(({ path }) => path);
      plan.findings.push(warning('overrides', subjects, { config: nameOf(old), backAtDefault }));
    }
    if (equal(shift.before, shift.after) && oldReserve.automatic === reserve.automatic) continue;
    if (oldReserve.automatic && !reserve.automatic)
      plan.findings.push(
        warning('automatic-reserve-ends', subjects, {
          cpu: String(reserve.amounts.cpu),
          memory: String(reserve.amounts.memory),
        }),
      );
    reviewAllocatable(proposal, nameOf(pool), nodes, shift);
    addReboots(proposal, state, pool, nodes, shift);
  }
  if (!isBlocked(plan))
    plan.writes = draft.revisions.map((revision) => ({
      ...revision,
      on: 'workload',
      commits: isConfig(targetOf(revision)),
    }));
}

export function checkKubeletConfig(before: KubeletConfigValues, after: KubeletConfigValues): Finding[] {
  const selector = Object.entries(after.selector).flatMap(
    ([key, value]) => labelKeyProblem(key) ?? labelValueProblem(value) ?? [],
  );
  return [
    ...selector.map((problem) => blocker('invalid', [], { problem }, { field: 'selector' })),
    ...checkKubelet({ before: before.kubelet, after: after.kubelet, platform: 'openshift' }),
    ...refusals(after),
  ];
}

function checkSelector(
  { plan, alternatives }: Proposal<SaveKubeletConfig>,
  change: SaveKubeletConfig,
  state: OperatorState,
  draft: Draft,
): void {
  const own = draft.objects.find((object) => isConfig(object) && nameOf(object) === change.name);
  if (!own) return;
  const labels = valuesOf(own).selector;
  const hasLabels = Object.keys(labels).length > 0;
  if (hasLabels && !state.pools.some((pool) => matchesPool(own, pool)))
    alternatives.options = state.pools.map((pool) => {
      const checked = change.labelPool === nameOf(pool);
      const toggled = { ...change, labelPool: checked ? undefined : nameOf(pool) };
      return { kind: 'label-pool', subjects: [objectSubject(pool)], params: { labels }, checked, toggled };
    });
  const matched = draft.objects.filter((object) => !isConfig(object) && matchesPool(own, object));
  const place = { field: 'selector' };
  if (matched.length === 0)
    plan.findings.push(blocker('no-pool', [objectSubject(own)], { hasLabels }, place));
  const full = matched.filter((pool) =>
    state.configs.some((other) => matchesPool(other, pool) && (suffixOf(other) ?? 0) >= HIGHEST_SUFFIX),
  );
  if (suffixOf(own) === undefined && full.length > 0)
    plan.findings.push(blocker('pool-full', full.map(objectSubject), {}, place));
}

export function planSaveKubeletConfig(
  change: SaveKubeletConfig,
  state: OperatorState,
  changeId: string,
): Proposal<SaveKubeletConfig> {
  const { name, from, to, labelPool } = change;
  const subjects = [subjectFor(KUBELET_CONFIG.kind, { name })];
  const asked = action('save-kubelet-config', subjects, { isNew: !from });
  const stored = state.configs.find((config) => nameOf(config) === name);
  if (from && !stored) return propose(asked, [blocker('gone/kubelet-config', subjects, {})]);
  if (!from && isCreatedBy(stored?.metadata.annotations, changeId)) return propose(asked);
  if (!from && stored)
    return propose(asked, [blocker('invalid/kubelet-config-exists', subjects, {}, { field: 'name' })]);
  const problem = !from && dnsLabelProblem(name);
  if (problem) return propose(asked, [blocker('invalid', subjects, { problem }, { field: 'name' })]);

  const proposal = propose<SaveKubeletConfig>(asked);
  const { plan, summary, alternatives } = proposal;
  const before = valuesOf(stored);
  const { value, conflicts } = merge({ opened: from ?? before, mine: to, theirs: before });
  if (conflicts.length > 0) {
    plan.conflicts = describeConflicts('', conflicts);
    alternatives.override = { ...change, from: before, to: value };
    return proposal;
  }
  const after = { ...value, kubelet: withAllThresholds(before.kubelet, value.kubelet) };
  plan.findings = checkKubeletConfig(before, after).map((finding) => ({ ...finding, subjects }));
  if (isBlocked(plan)) return proposal;

  const draft = new Draft([...state.pools, ...state.configs]);
  const config = stored ?? {
    apiVersion: `${MCO_GROUP}/v1`,
    kind: KUBELET_CONFIG.kind,
    metadata: { name, annotations: createdBy(changeId) },
  };
  if (!stored) draft.create(config);
  for (const field of (Object.keys(VALUE_PATHS) as (keyof KubeletConfigValues)[]).filter(
    (key) => !equal(before[key], after[key]),
  ))
    draft.set(config, VALUE_PATHS[field], equal(after[field], {}) ? undefined : after[field], field);
  const row = (label: string, text: (values: KubeletConfigValues) => string): FieldChange[] =>
    text(before) === text(after) ? [] : [{ label, before: text(before), after: text(after) }];
  summary.fields = [
    ...row('Pool selector', ({ selector }) => formatLabelList(selector) ?? 'not set'),
    ...row('Automatic system reserve', ({ autoSizingReserved }) => (autoSizingReserved ? 'yes' : 'no')),
    ...describeKubelet({ before: before.kubelet, after: after.kubelet, platform: 'openshift' }),
  ];
  for (const pool of state.pools.filter((each) => nameOf(each) === labelPool))
    for (const [key, text] of Object.entries(after.selector))
      draft.set(pool, ['metadata', 'labels', key], text, 'selector');
  for (const setting of REFUSED_BY_SOME.filter((path) => valueAt(after.kubelet, path) !== undefined))
    plan.findings.push(warning('may-be-refused', subjects, { setting }));
  checkSelector(proposal, change, state, draft);
  addWritesAndEffects(proposal, state, draft, name);
  return proposal;
}

export function planDeleteKubeletConfig(name: string, state: OperatorState): Proposal {
  const proposal = propose(action('delete-kubelet-config', [subjectFor(KUBELET_CONFIG.kind, { name })], {}));
  const stored = state.configs.find(
    (config) => nameOf(config) === name && !config.metadata.deletionTimestamp,
  );
  if (!stored) return proposal;
  const draft = new Draft([...state.pools, ...state.configs]);
  draft.remove(stored);
  proposal.summary.fields = [{ label: `KubeletConfig ${name}`, before: 'exists', after: 'deleted' }];
  addWritesAndEffects(proposal, state, draft, name);
  return proposal;
}
