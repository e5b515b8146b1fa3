/** Creating, editing and deleting a KubeletConfig, with the checks that the operator makes only afterwards. */
import { dequal as equal } from 'dequal';
import { formatLabelList } from '@/lib/capi/settings/node-metadata';
import { differences, merge } from '@/lib/changes/merge';
import { emptyPlan, refusedPlan, subjectOf, type Finding, type Plan } from '@/lib/changes/plan';
import { Draft } from '@/lib/kube/draft';
import { dnsLabelProblem, labelKeyProblem, labelValueProblem } from '@/lib/kube/names';
import type { KubeObject } from '@/lib/kube/object';
import { formatPath, valueAt } from '@/lib/kube/path';
import { describeKubelet, judgeRoom } from '@/lib/kubelet/review';
import { kubeletProblems, withAllThresholds } from '@/lib/kubelet/rules';
import { KUBELET_CONFIG, MCO_GROUP } from '@/lib/mco/api';
import {
  HIGHEST_SUFFIX,
  matchesPool,
  refusals,
  REFUSED_BY_SOME,
  suffixOf,
  VALUE_PATHS,
  valuesOf,
  winnerOn,
} from '@/lib/mco/kubelet-config';
import { createdBy, isCreatedBy } from '@/lib/stored';
import { nameList } from '@/lib/text';
import { describeClashes } from './describe';
import { addReboots, nodesIn, type McoScene } from './reboots';
import type { KubeletConfigValues, SaveKubeletConfig } from './schemas';

const nameOf = (object: KubeObject): string => object.metadata.name;
const isConfig = ({ kind }: KubeObject): boolean => kind === KUBELET_CONFIG.kind;

/** Fills the plan with the draft's writes, and with what they do to each pool. */
function conclude(plan: Plan, scene: McoScene, draft: Draft, name: string): Plan {
  const [configs, pools] = [
    draft.objects.filter(isConfig),
    draft.objects.filter((object) => !isConfig(object)),
  ];
  const own = configs.find((config) => nameOf(config) === name);
  const warn = (kind: string, message: string): void => void plan.warnings.push({ kind, message });
  for (const [index, pool] of pools.entries()) {
    const earlier = scene.pools[index] ?? pool;
    const [old, next] = [winnerOn(earlier, scene.pools, scene.configs), winnerOn(pool, pools, configs)];
    const [before, after] = [valuesOf(old), valuesOf(next)];
    if (own && next && next !== own && matchesPool(own, pool))
      warn(
        'overridden',
        `On ${nameOf(pool)} this has no effect, because ${nameOf(next)} comes after it and KubeletConfigs do not merge. Edit that one.`,
      );
    if (own && old && nameOf(old) === name && next !== own) {
      warn(
        'left-behind',
        `${nameOf(pool)} is no longer matched, but keeps its settings until ${name} is deleted.`,
      );
      continue;
    }
    if (own && old && next === own && nameOf(old) !== name) {
      const lost = differences(before.kubelet, after.kubelet)
        .filter((each) => each.after === undefined)
        .map(({ path }) => formatPath(path));
      warn(
        'overrides',
        `On ${nameOf(pool)} this overrides ${nameOf(old)}, since KubeletConfigs do not merge.${lost.length > 0 ? ` Back at the default: ${nameList(lost)}.` : ''}`,
      );
    }
    if (equal({ ...before, selector: null }, { ...after, selector: null })) continue;
    const shift = { before: before.kubelet, after: after.kubelet, platform: 'openshift' } as const;
    judgeRoom(plan, nameOf(pool), nodesIn(scene, pool), shift, 'kubelet');
    addReboots(plan, scene, pool, nodesIn(scene, pool), shift);
  }
  if (plan.blockers.length === 0)
    plan.writes = draft.revisions.map((revision) => ({
      ...revision,
      on: 'workload',
      commits: isConfig(subjectOf(revision)),
    }));
  return plan;
}

export function checkKubeletConfig(before: KubeletConfigValues, after: KubeletConfigValues): Finding[] {
  const selector = Object.entries(after.selector).flatMap(
    ([key, value]) => labelKeyProblem(key) ?? labelValueProblem(value) ?? [],
  );
  return [
    ...selector.map((message) => ({ field: 'selector', message })),
    ...[...kubeletProblems(before.kubelet, after.kubelet, 'openshift'), ...refusals(after)].map(
      (problem) => ({ field: 'kubelet', ...problem }),
    ),
  ].map((finding) => ({ kind: 'invalid', ...finding }));
}

function judgeSelector(plan: Plan, change: SaveKubeletConfig, scene: McoScene, draft: Draft): void {
  const own = draft.objects.find((object) => isConfig(object) && nameOf(object) === change.name);
  if (!own) return;
  const labels = formatLabelList(valuesOf(own).selector);
  if (labels && !scene.pools.some((pool) => matchesPool(own, pool)))
    plan.choices = scene.pools.map(nameOf).map((pool) => {
      const checked = change.labelPool === pool;
      return {
        label: `Label the pool ${pool} with ${labels}`,
        checked,
        toggled: { ...change, labelPool: checked ? undefined : pool },
      };
    });
  const matched = draft.objects.filter((object) => !isConfig(object) && matchesPool(own, object));
  const refuse = (kind: string, message: string): void =>
    void plan.blockers.push({ kind, field: 'selector', message });
  if (matched.length === 0)
    refuse(
      'no-pool',
      `The selector matches no pool, so the operator would ignore this. ${labels ? 'Change it, or label a pool.' : 'Choose a pool.'}`,
    );
  const full = matched.filter((pool) =>
    scene.configs.some((other) => matchesPool(other, pool) && (suffixOf(other) ?? 0) >= HIGHEST_SUFFIX),
  );
  if (suffixOf(own) === undefined && full.length > 0)
    refuse(
      'pool-full',
      `${nameList(full.map(nameOf))} has reached the limit of ten KubeletConfigs. Edit its last one, or delete that first.`,
    );
}

export function planSaveKubeletConfig(change: SaveKubeletConfig, scene: McoScene, changeId: string): Plan {
  const { name, from, to, labelPool } = change;
  const title = `${from ? 'Change' : 'Create'} the KubeletConfig ${name}`;
  const plan = emptyPlan(title, `Saved the KubeletConfig ${name}`);
  const stored = scene.configs.find((config) => nameOf(config) === name);
  if (from && !stored)
    return refusedPlan(title, {
      kind: 'gone',
      message: `The KubeletConfig ${name} does not exist any more.`,
    });
  if (!from && isCreatedBy(stored?.metadata.annotations, changeId)) return plan;
  const badName =
    !from && (stored ? `${name} exists already. Edit it, or choose another name.` : dnsLabelProblem(name));
  if (badName) return refusedPlan(title, { kind: 'invalid', field: 'name', message: badName });

  const before = valuesOf(stored);
  const { value, conflicts } = merge({ opened: from ?? before, mine: to, theirs: before });
  if (conflicts.length > 0)
    return {
      ...plan,
      conflicts: describeClashes('', conflicts),
      override: { ...change, from: before, to: value },
    };
  const after = { ...value, kubelet: withAllThresholds(before.kubelet, value.kubelet) };
  plan.blockers = checkKubeletConfig(before, after);
  if (plan.blockers.length > 0) return plan;

  const draft = new Draft([...scene.pools, ...scene.configs]);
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
  const row = (label: string, text: (values: KubeletConfigValues) => string): Plan['fields'] =>
    text(before) === text(after) ? [] : [{ label, before: text(before), after: text(after) }];
  plan.fields = [
    ...row('Pool selector', ({ selector }) => formatLabelList(selector) ?? 'not set'),
    ...row('Automatic system reserve', ({ autoSizingReserved }) => (autoSizingReserved ? 'yes' : 'no')),
    ...describeKubelet({ before: before.kubelet, after: after.kubelet, platform: 'openshift' }),
  ];
  for (const pool of scene.pools.filter((each) => nameOf(each) === labelPool))
    for (const [key, text] of Object.entries(after.selector))
      draft.set(pool, ['metadata', 'labels', key], text, 'selector');
  for (const path of REFUSED_BY_SOME.filter((each) => valueAt(after.kubelet, each) !== undefined))
    plan.warnings.push({
      kind: 'may-be-refused',
      message: `Some releases of the operator refuse ${formatPath(path)}. Check the condition afterwards.`,
    });
  judgeSelector(plan, change, scene, draft);
  return conclude(plan, scene, draft, name);
}

export function planDeleteKubeletConfig(name: string, scene: McoScene): Plan {
  const plan = emptyPlan(`Delete the KubeletConfig ${name}`, `Deleting the KubeletConfig ${name}`);
  const stored = scene.configs.find(
    (config) => nameOf(config) === name && !config.metadata.deletionTimestamp,
  );
  if (!stored) return plan;
  const draft = new Draft([...scene.pools, ...scene.configs]);
  draft.remove(stored);
  plan.fields = [{ label: `KubeletConfig ${name}`, before: 'exists', after: 'deleted' }];
  return conclude(plan, scene, draft, name);
}
