import { describe, expect, test } from 'vitest';
import { ANNOTATION } from '@/lib/capi/api';
import { ETCD_HOOK, SKIP_DRAIN, SKIP_VOLUME_WAIT } from '@/lib/capi/deletion';
import { SKIP_REMEDIATION } from '@/lib/kube/maintenance';
import { OUT_OF_SERVICE } from '@/lib/kube/out-of-service';
import type { GroupFacts } from '@/testing/foresight/groups';
import { reviewOf } from '@/testing/foresight/review';
import {
  changeWeb,
  drainTimeout,
  FORBIDDEN,
  GOLD,
  NO_EXECUTE,
  rollingUpdate,
} from '@/testing/foresight/samples';
import type { ChangeFacts, Scenario } from '@/testing/foresight/scenario';
import {
  annotate,
  AT_HOOK,
  BUDGET_REFUSES,
  deletingAt,
  drainingFor,
  PRE_DRAIN_HOOK,
  PRE_TERMINATE_HOOK,
  STUCK_ROLLOUT,
  withDeleting,
} from '@/testing/foresight/stuck';

/** Each effect as `+added -removed ~replaced`, and the machines that go with the work that was freed. */
function outcomeOf(scenario: Scenario) {
  return reviewOf(scenario).effects.map(({ added, removed, replaced, going }) =>
    [
      `+${added} -${removed} ~${replaced}`,
      ...going.map(
        ({ name, freed = 'asked', undrained }) => `${name}:${freed}${undrained ? ':undrained' : ''}`,
      ),
    ].join(' '),
  );
}

const paused = { [ANNOTATION.paused]: '' };
const web = (facts: Partial<GroupFacts>, change: ChangeFacts): Scenario => ({
  groups: [{ name: 'web', ...facts }],
  change,
});

describe('a machine that is being deleted', () => {
  const DRAINED = ['+0 -1 ~0 web-2:deletion'];
  const UNDRAINED = ['+0 -1 ~0 web-2:deletion:undrained'];
  const budgeted = drainingFor('shop/db-0', BUDGET_REFUSES);
  const atVolumes = deletingAt('WaitingForVolumeDetach');
  const unhook = annotate('web-2', { [PRE_DRAIN_HOOK]: null });
  const deletePod = { deletes: ['Pod/db-0'] };
  const relax = (minAvailable) => ({ patches: { 'PodDisruptionBudget/db': { spec: { minAvailable } } } });
  const taint = (added) => ({ nodes: { 'web-2': { spec: { taints: [added] } } } });
  const rule = (behavior) => ({ drainRules: [{ name: 'db', drain: { behavior } }] });
  const twoHeld = drainingFor('shop/db-0, shop/db-1', BUDGET_REFUSES);

  test.each<[string, Scenario, string[]]>([
    ['its hook is removed', withDeleting(AT_HOOK, unhook), DRAINED],
    [
      'its hook is removed, and its place is wanted',
      withDeleting(AT_HOOK, unhook, { replicas: 2 }),
      ['+0 -0 ~1 web-2:deletion'],
    ],
    [
      "only the control plane's own hook is left",
      withDeleting(
        deletingAt('WaitingForPreTerminateHook', {
          annotations: { [PRE_TERMINATE_HOOK]: '', [ETCD_HOOK]: '' },
        }),
        annotate('web-2', { [PRE_TERMINATE_HOOK]: null }),
      ),
      UNDRAINED,
    ],
    ['its drain is skipped', withDeleting(budgeted, annotate('web-2', { [SKIP_DRAIN]: '' })), UNDRAINED],
    [
      'its volume wait is skipped',
      withDeleting(atVolumes, annotate('web-2', { [SKIP_VOLUME_WAIT]: '' })),
      UNDRAINED,
    ],
    ['the pod that holds it is deleted', withDeleting(budgeted, deletePod), DRAINED],
    [
      'that pod is deleted, and pods cannot be listed',
      { ...withDeleting(budgeted, deletePod), unreadable: FORBIDDEN },
      DRAINED,
    ],
    [
      'the last pod is deleted, and its condition still names an earlier one',
      withDeleting(twoHeld, deletePod),
      DRAINED,
    ],
    ['the budget is relaxed', withDeleting(budgeted, relax(0)), DRAINED],
    ['the budget is deleted', withDeleting(budgeted, { deletes: ['PodDisruptionBudget/db'] }), DRAINED],
    ['a new drain rule skips the pod', withDeleting(budgeted, rule('Skip')), DRAINED],
    ['a taint deletes the pod', withDeleting(budgeted, taint(NO_EXECUTE)), DRAINED],
    ['its node is marked out of service', withDeleting(atVolumes, taint(OUT_OF_SERVICE)), UNDRAINED],
    [
      'the group gets a drain timeout that has passed',
      withDeleting(budgeted, changeWeb({ spec: drainTimeout(60) })),
      UNDRAINED,
    ],
    [
      'the group gets one that has yet to pass',
      withDeleting(budgeted, changeWeb({ spec: drainTimeout(1e8) })),
      DRAINED,
    ],
    [
      'it is unpaused',
      withDeleting({ deleting: true, annotations: paused }, annotate('web-2', { [ANNOTATION.paused]: null })),
      DRAINED,
    ],
    [
      'the freeze is lifted',
      { ...withDeleting({ deleting: true }, { unfreezes: true }), frozen: true },
      DRAINED,
    ],
  ])('goes when %s', (_, scenario, outcome) => {
    expect(outcomeOf(scenario)).toEqual(outcome);
  });

  test.each<[string, Scenario]>([
    [
      'one of two hooks is removed',
      withDeleting(
        { ...AT_HOOK, annotations: { [PRE_DRAIN_HOOK]: '', [`${PRE_DRAIN_HOOK}-2`]: '' } },
        unhook,
      ),
    ],
    ['its hook is removed in a frozen cluster', { ...withDeleting(AT_HOOK, unhook), frozen: true }],
    [
      'the freeze is lifted, and its hook remains',
      { ...withDeleting(AT_HOOK, { unfreezes: true }), frozen: true },
    ],
    [
      'its drain is skipped while a hook holds it',
      withDeleting(AT_HOOK, annotate('web-2', { [SKIP_DRAIN]: '' })),
    ],
    [
      'the group gets a drain timeout while a hook holds it',
      withDeleting(AT_HOOK, changeWeb({ spec: drainTimeout(60) })),
    ],
    [
      'a paused group gets a drain timeout',
      withDeleting(budgeted, changeWeb({ spec: drainTimeout(60) }), { annotations: paused }),
    ],
    [
      'one of two pods is deleted',
      {
        ...withDeleting(twoHeld, deletePod),
        workloads: [{ name: 'db', on: ['web-2', 'web-2'], budgets: [{ allows: 0 }] }],
      },
    ],
    ['the budget is changed, and still allows nothing', withDeleting(budgeted, relax('100%'))],
    ['a new drain rule drains the pod', withDeleting(budgeted, rule('Drain'))],
    ['the group gets a label', withDeleting(budgeted, changeWeb({ labels: GOLD }))],
    [
      'the count is lowered to the machines that stay',
      withDeleting(AT_HOOK, changeWeb({ replicas: 1 }), { replicas: 2 }),
    ],
  ])('stays when %s', (_, scenario) => {
    expect(outcomeOf(scenario)).toEqual([]);
  });

  test('takes the rest of its rollout with it', () => {
    const machines = [{}, { ...AT_HOOK, outdated: true }, { outdated: true }];
    const scenario = web({ machines }, unhook);
    expect(outcomeOf(scenario)).toEqual(['+0 -0 ~2 web-2:deletion web-3:rollout']);
    expect(reviewOf(scenario).effects).toMatchObject([{ madeAlready: 1 }]);
  });
});

describe('a group that could not go on', () => {
  const plane: GroupFacts = { name: 'plane', kind: 'KubeadmControlPlane', machines: 1 };
  const lagging = (change: Partial<GroupFacts>): Scenario => ({
    groups: [plane, { name: 'web', version: 'v1.33.0', machines: 0, replicas: 1 }],
    change: changeWeb(change),
  });
  const unmade = { machines: 0, replicas: 2, lacksTemplate: true };
  const midRollout = { replicas: 2, machines: [{ outdated: true }, { outdated: true }, {}] };
  const RESUMED = ['+0 -0 ~2 web-1:rollout web-2:rollout'];

  test.each<[string, Scenario, string[]]>([
    [
      'is pointed at a template that exists',
      web(unmade, changeWeb({ image: 'new', lacksTemplate: false })),
      ['+2 -0 ~0'],
    ],
    ['gets its missing template', web(unmade, changeWeb({ lacksTemplate: false })), ['+2 -0 ~0']],
    ["gets the control plane's version", lagging({ version: 'v1.34.0' }), ['+1 -0 ~0']],
    [
      'skips its preflight checks',
      lagging({ annotations: { 'machineset.cluster.x-k8s.io/skip-preflight-checks': 'All' } }),
      ['+1 -0 ~0'],
    ],
    ['gets another version that fails too', lagging({ version: 'v1.33.1' }), []],
    [
      'has its rollouts resumed',
      web({ ...midRollout, spec: { paused: true } }, changeWeb({ spec: {} })),
      RESUMED,
    ],
    [
      'loses its paused annotation',
      web({ ...midRollout, annotations: paused }, changeWeb({ annotations: {} })),
      RESUMED,
    ],
    ['is unfrozen', { ...web(midRollout, { unfreezes: true }), frozen: true }, RESUMED],
    [
      'is resumed after its count was lowered',
      web({ replicas: 1, annotations: paused }, changeWeb({ annotations: {} })),
      ['+0 -1 ~0 web-1:scale-down'],
    ],
    [
      'may have one machine unavailable, and no new one starts',
      web(STUCK_ROLLOUT, changeWeb({ spec: rollingUpdate(1, 1) })),
      ['+0 -0 ~1 web-1:rollout'],
    ],
    ['gets a label, and no new machine starts', web(STUCK_ROLLOUT, changeWeb({ labels: GOLD })), []],
  ])('%s', (_, scenario, outcome) => {
    expect(outcomeOf(scenario)).toEqual(outcome);
  });
});

describe('a failed machine', () => {
  const failed = { ready: false };
  const limit = (unhealthyLessThanOrEqualTo) => ({
    spec: { remediation: { triggerIf: { unhealthyLessThanOrEqualTo } } },
  });
  const sick = (facts: Partial<GroupFacts>, change: ChangeFacts) =>
    web({ machines: [{}, failed], ...facts }, change);
  const check = changeWeb({ healthCheck: {} });
  const REPAIRED = ['+0 -0 ~1 web-2:repair'];

  test.each<[string, Scenario, string[]]>([
    ['a health check is added', sick({}, check), REPAIRED],
    ['the check is unpaused', sick({ healthCheck: { metadata: { annotations: paused } } }, check), REPAIRED],
    [
      'its limit is raised',
      sick({ healthCheck: limit('40%') }, changeWeb({ healthCheck: limit(1) })),
      REPAIRED,
    ],
    [
      'the group grows until the limit covers it',
      sick({ healthCheck: limit('40%') }, changeWeb({ replicas: 3 })),
      ['+1 -0 ~1 web-2:repair'],
    ],
    ['the freeze is lifted', { ...sick({ healthCheck: {} }, { unfreezes: true }), frozen: true }, REPAIRED],
    [
      'its maintenance ends',
      sick(
        { healthCheck: {}, machines: [{}, { ...failed, annotations: { [SKIP_REMEDIATION]: '' } }] },
        annotate('web-2', { [SKIP_REMEDIATION]: null }),
      ),
      REPAIRED,
    ],
    [
      'another failed machine is replaced by hand',
      sick({ healthCheck: limit(1), machines: [failed, failed, {}] }, { deletes: ['Machine/web-1'] }),
      ['+0 -0 ~2 web-1:asked web-2:repair'],
    ],
    [
      'a healthy one is marked for repair',
      web({ healthCheck: {} }, annotate('web-2', { [ANNOTATION.remediateMachine]: '' })),
      REPAIRED,
    ],
  ])('is replaced when %s', (_, scenario, outcome) => {
    expect(outcomeOf(scenario)).toEqual(outcome);
  });

  test.each<[string, Scenario]>([
    [
      'the limit stays too low',
      sick({ healthCheck: limit('10%') }, changeWeb({ healthCheck: limit('40%') })),
    ],
    ['it is of an old MachineSet', sick({ machines: [{}, { ...failed, outdated: true }] }, check)],
    ['the cluster is frozen', { ...sick({}, check), frozen: true }],
    [
      'the check has a remediation template',
      sick({}, changeWeb({ healthCheck: { spec: { remediation: { templateRef: { name: 'reboot' } } } } })),
    ],
    ['its repair is due anyway', sick({ healthCheck: {} }, changeWeb({ labels: GOLD }))],
    [
      'no check watches one that is marked for repair',
      web({}, annotate('web-2', { [ANNOTATION.remediateMachine]: '' })),
    ],
  ])('is not counted when %s', (_, scenario) => {
    expect(outcomeOf(scenario)).toEqual([]);
  });
});
