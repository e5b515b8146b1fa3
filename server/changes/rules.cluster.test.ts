// The six rules of writing in docs/architecture.md.
import { partition } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import type { Change } from '@/lib/api/changes';
import { openProxy } from '@/testing/connection';
import { messages, openConsole, scratchGroup } from '@/testing/console';
import {
  getGroup,
  machinesOf,
  patchGroup,
  VSPHERE_SPEC,
  waitForReady,
  type GroupOptions,
} from '@/testing/groups';
import { sharedSandbox } from '@/testing/sandbox';
import { hasUpstream } from '@/testing/upstream';
import { applyChange } from './apply';
import { previewChange } from './preview';

const GROUP_PATCH = { method: 'PATCH', path: 'machinedeployments', mutates: true };
const TEMPLATE_CREATE = { method: 'POST', path: 'vspheremachinetemplates', mutates: true };
const BIGGER = { template: { ...VSPHERE_SPEC, numCPUs: 6 } };

async function setUp(options: GroupOptions = {}, settings = {}) {
  const sandbox = await sharedSandbox();
  const group = await scratchGroup(sandbox, options);
  const proxy = await openProxy(sandbox.kubeconfigs.management);
  const console = openConsole(sandbox, { kubeconfig: proxy.kubeconfig, ...settings });
  return {
    ...console,
    sandbox,
    group,
    proxy,
    stored: () => getGroup(sandbox, group),
    meddle: (patch: object) => patchGroup(sandbox, group, patch),
    writes: () => proxy.requests.filter(({ mutates }) => mutates),
    templates: async () =>
      (await sandbox.management.list(group.template.apiVersion, group.template.kind))
        .map(({ metadata }) => metadata.name)
        .filter((name) => name.startsWith(group.name)),
    async reviewAndApply(change: Change) {
      return console.apply(change, await console.preview(change));
    },
  };
}

describe('1. only what was asked', () => {
  test('the patch holds the edited field and the resourceVersion, and a review writes nothing', async () => {
    const { group, edit, preview, apply, writes } = await setUp();
    const change = await edit(group.name, (values) => ({ ...values, minReadySeconds: 5 }));
    const review = await preview(change);
    expect(review.fields).toEqual([{ label: 'minReadySeconds', before: '0s (default)', after: '5s' }]);
    expect(writes()).toEqual([]);
    await apply(change, review);
    expect(writes().at(-1)).toMatchObject({ query: { fieldValidation: 'Strict' } });
    expect(writes().at(-1)?.body).toEqual({
      metadata: { resourceVersion: expect.any(String) },
      spec: { template: { spec: { minReadySeconds: 5 } } },
    });
  });

  test('an untouched form has nothing to save', async () => {
    const { group, review } = await setUp();
    expect(await review(group.name, (values) => values)).toMatchObject({
      writeCount: 0,
      fields: [],
      blockers: [],
    });
  });
});

describe('2. no lost update', () => {
  test("the same field shows both values, and wins only on the operator's word", async () => {
    const { group, edit, preview, save, meddle, stored, reviewAndApply } = await setUp();
    const change = await edit(group.name, { minReadySeconds: 5 });
    await meddle({ spec: { template: { spec: { minReadySeconds: 9 } } } });
    const { conflicts, override } = await preview(change);
    expect(conflicts).toEqual([
      { label: 'minReadySeconds', opened: '0s (default)', theirs: '9s', mine: '5s' },
    ]);
    expect(await reviewAndApply(change)).toMatchObject({ status: 'reviewed' });
    expect((await stored()).spec.template.spec.minReadySeconds).toBe(9);
    await save(override as Change);
    expect((await stored()).spec.template.spec.minReadySeconds).toBe(5);
  });

  test('other fields and other entries are no conflict', async () => {
    const { group, edit, save, meddle, form } = await setUp();
    const taint = (key: string) => ({ key, effect: 'NoSchedule', propagation: 'Always' }) as const;
    const change = await edit(group.name, { roles: ['mine'], taints: [taint('mine')] });
    await meddle({
      spec: {
        template: {
          metadata: { labels: { 'node-role.kubernetes.io/theirs': '' } },
          spec: { minReadySeconds: 9, taints: [taint('theirs')] },
        },
      },
    });
    await save(change);
    expect((await form(group.name)).values).toMatchObject({
      minReadySeconds: 9,
      roles: ['mine', 'theirs'],
      taints: [taint('theirs'), taint('mine')],
    });
  });

  test('an edit between the read and the write costs a new plan, not the edit', async () => {
    const { group, configure, proxy, meddle, stored, writes, templates } = await setUp();
    proxy.once(GROUP_PATCH, { type: 'before', run: () => meddle({ metadata: { labels: { late: 'yes' } } }) });
    await configure(group.name, BIGGER);
    expect(writes().filter(({ method }) => method === 'PATCH').length).toBeGreaterThan(1);
    expect((await stored()).metadata.labels).toMatchObject({ late: 'yes' });
    expect(await templates()).toHaveLength(2);
  });

  test('the named machine is the one that goes, and another victim means a new review', async () => {
    const { sandbox, group, edit, preview, apply, writes } = await setUp({ replicas: 2 });
    const [first, second] = (await waitForReady(sandbox, group)).map(({ metadata }) => metadata.name);
    const change = await edit(group.name, { replicas: 1 });
    const review = await preview(change);
    expect(review.effects).toMatchObject([{ removed: 1, certain: true, going: [{ name: first }] }]);
    await sandbox.management.patch(group.apiVersion, 'Machine', second, {
      metadata: { annotations: { 'cluster.x-k8s.io/delete-machine': '' } },
    });

    const result = await apply(change, review);
    expect(result).toMatchObject({
      status: 'reviewed',
      review: { effects: [{ going: [{ name: second }] }] },
    });
    expect(writes()).toEqual([]);
    if (result.status === 'reviewed') await apply(change, result.review);
    await expect
      .poll(async () => (await machinesOf(sandbox, group)).map(({ metadata }) => metadata.name))
      .toEqual([first]);
  });
});

describe('3. no half change', () => {
  test.each([
    { type: 'status', code: 500 },
    { type: 'status', code: 403 },
    { type: 'drop-request' },
  ] as const)('a failure between the writes leaves no stray template: %o', async (fault) => {
    const { group, edit, proxy, stored, templates, writes, reviewAndApply } = await setUp();
    proxy.always(GROUP_PATCH, fault);
    expect(await reviewAndApply(await edit(group.name, BIGGER))).toMatchObject({
      status: 'failed',
      standing: [],
    });
    const [ofHistory, ofPlan] = partition(writes(), ({ path }) => path.includes('/configmaps'));
    expect(ofHistory.map(({ body }) => JSON.stringify(body).includes('pending'))).toEqual([true, false]);
    expect(ofPlan.at(0)?.method).toBe('POST');
    expect(ofPlan.at(-1)).toMatchObject({
      method: 'DELETE',
      body: { preconditions: { uid: expect.any(String) } },
    });
    expect(await templates()).toEqual([group.name]);
    expect((await stored()).spec.template.spec.infrastructureRef.name).toBe(group.name);
  });

  test.each([TEMPLATE_CREATE, GROUP_PATCH])(
    'after a lost reply it reads again, and removes nothing: %o',
    async (write) => {
      const { group, configure, proxy, stored, templates } = await setUp();
      proxy.always(write, { type: 'drop-reply' });
      await configure(group.name, BIGGER);
      expect(await templates()).toEqual([
        group.name,
        (await stored()).spec.template.spec.infrastructureRef.name,
      ]);
    },
  );

  test('what cannot be taken back is named, and a retry completes the change', async () => {
    const { group, edit, preview, apply, proxy, templates } = await setUp();
    const change = await edit(group.name, BIGGER);
    const review = await preview(change);
    const faults = [GROUP_PATCH, { method: 'DELETE' }].map((write) =>
      proxy.always(write, { type: 'status', code: 500 }),
    );
    const result = await apply(change, review);
    const [, created] = await templates();
    expect(result).toMatchObject({
      standing: [
        `Done: create VSphereMachineTemplate ${created}.`,
        `Not done: change MachineDeployment ${group.name}.`,
      ],
    });
    for (const fault of faults) fault.clear();
    expect(await apply(change, review)).toMatchObject({ status: 'applied' });
    expect(await templates()).toEqual([group.name, created]);
  });

  test('an earlier patch is put back when the last write fails', async () => {
    const { group, configure, edit, proxy, form, reviewAndApply } = await setUp();
    const check = {
      name: group.name,
      conditions: [],
      startupTimeout: 60,
      maxUnhealthy: null,
      unhealthyRange: null,
    };
    await configure(group.name, { healthChecks: [check] });
    const fault = proxy.always(GROUP_PATCH, { type: 'status', code: 500 });
    const change = await edit(group.name, {
      healthChecks: [{ ...check, startupTimeout: 90 }],
      minReadySeconds: 1,
    });
    expect(await reviewAndApply(change)).toMatchObject({ status: 'failed', standing: [] });
    expect((await form(group.name)).values.healthChecks).toEqual([check]);
    fault.clear();
    await configure(group.name, { healthChecks: [] });
  });

  test('applying twice, even at once, equals applying once', async () => {
    const { group, edit, preview, apply, templates } = await setUp();
    const change = await edit(group.name, BIGGER);
    const review = await preview(change);
    const results = [
      ...(await Promise.all([apply(change, review), apply(change, review)])),
      await apply(change, review),
    ];
    expect(results.map(({ status }) => status)).toEqual(['applied', 'applied', 'applied']);
    expect(await templates()).toHaveLength(2);
  });
});

describe('4. write where the owner reads', () => {
  test('Flux is named before a scale, an edit or a delete, with the document to commit', async () => {
    const { group, review, preview, row } = await setUp({
      patch: { metadata: { labels: { 'kustomize.toolkit.fluxcd.io/name': 'clusters' } } },
    });
    const scaling = await review(group.name, { replicas: 2 });
    for (const { warnings } of [
      scaling,
      await review(group.name, BIGGER),
      await preview({ type: 'delete-group', group: { name: group.name } }),
    ]) {
      expect(messages(warnings)).toContain(
        'Flux manages it, through clusters. A change will be undone unless it is made in Git.',
      );
    }
    expect(messages(scaling.consents)).toContain('Flux will undo this change');
    expect(scaling.gitFiles?.text).toMatch(/kind: MachineDeployment\n[^]*replicas: 2\n[^]*infrastructureRef/);
    expect(scaling.gitFiles?.text).not.toMatch(/fluxcd|status|uid|revision/);
    await expect.poll(() => row(group.name)).toMatchObject({ owner: { tool: 'Flux', name: 'clusters' } });
  });
});

describe('5. no save without effect', () => {
  test('a field that the schema lacks is disabled and refused, with the reason', async () => {
    const sandbox = await sharedSandbox('v1beta1');
    const { form, review } = openConsole(sandbox);
    const { name } = await scratchGroup(sandbox);
    expect((await form(name)).unsupported.taints).toContain('has no field spec.template.spec.taints');
    const { blockers } = await review(name, {
      taints: [{ key: 'a', effect: 'NoSchedule', propagation: 'Always' }],
    });
    expect(blockers).toMatchObject([{ field: 'taints' }]);
  });

  test.runIf(hasUpstream)("the API server's refusal appears at the field that caused it", async () => {
    const sandbox = await sharedSandbox('upstream-v1.14');
    const group = await scratchGroup(sandbox);
    const { dryRun, blockers } = await openConsole(sandbox).review(group.name, {
      minReadySeconds: 1,
      failureDomain: 'z'.repeat(300),
    });
    expect(dryRun.verdict).toBe('refused');
    expect(blockers).toMatchObject([{ kind: 'refused', field: 'failureDomain' }]);
  });

  test('a dry run that fails for another reason could not be checked, and never counts as passed', async () => {
    const { group, edit, preview, proxy } = await setUp();
    const change = await edit(group.name, { minReadySeconds: 1 });
    proxy.always({ method: 'PATCH' }, { type: 'status', code: 500 });
    expect(await preview(change)).toMatchObject({ dryRun: { verdict: 'unchecked' }, blockers: [] });
  });

  test("the API server's warnings are shown", async () => {
    const { sandbox, group, review } = await setUp();
    const apiVersion = 'admissionregistration.k8s.io/v1';
    const metadata = { name: group.name };
    const resourceRules = [
      {
        apiGroups: ['cluster.x-k8s.io'],
        apiVersions: ['*'],
        operations: ['UPDATE'],
        resources: ['machinedeployments'],
        resourceNames: [group.name],
      },
    ];
    await sandbox.management.create({
      apiVersion,
      kind: 'ValidatingAdmissionPolicy',
      metadata,
      spec: {
        matchConstraints: { resourceRules },
        validations: [{ expression: 'false', message: 'Ask the platform team' }],
      },
    });
    await sandbox.management.create({
      apiVersion,
      kind: 'ValidatingAdmissionPolicyBinding',
      metadata,
      spec: { policyName: group.name, validationActions: ['Warn'] },
    });
    await expect
      .poll(async () => (await review(group.name, { minReadySeconds: 1 })).dryRun.warnings.join())
      .toContain('Ask the platform team');
  });
});

describe('6. guards run on the server', () => {
  test.each([
    [{ maxSurge: 0 }, 'maxSurge'],
    [{ maxSurge: '0%' }, 'maxSurge'],
    [{ replicas: -1 }, 'replicas'],
    [{ autoscaling: { min: 1, max: 3 } }, 'autoscaling'],
    [{ autoscaling: { min: 2, max: null } }, 'autoscaling'],
    [{ autoscaling: { min: 4, max: 3 } }, 'autoscaling'],
    [{ roles: ['not valid!'] }, 'roles'],
    [{ nodeLabels: { 'node-role.kubernetes.io/ingress': '' } }, 'nodeLabels'],
  ])('%j is refused at apply too', async (edits, field) => {
    const { group, edit, writes, reviewAndApply } = await setUp();
    expect(await reviewAndApply(await edit(group.name, edits))).toMatchObject({
      status: 'reviewed',
      review: { blockers: [{ field }] },
    });
    expect(writes()).toEqual([]);
  });

  test('a digest does not pass for another change', async () => {
    const { group, edit, review, apply, writes } = await setUp();
    expect(
      await apply(
        await edit(group.name, { minReadySeconds: 2 }),
        await review(group.name, { minReadySeconds: 1 }),
      ),
    ).toMatchObject({ status: 'reviewed' });
    expect(writes()).toEqual([]);
  });

  test('--read-only refuses a change that another console reviewed', async () => {
    const { sandbox, group, apply, preview, proxy } = await setUp({}, { readOnly: true });
    const writable = openConsole(sandbox);
    const change = await writable.edit(group.name, { minReadySeconds: 1 });
    expect(await apply(change, await writable.preview(change))).toMatchObject({
      status: 'failed',
      message: expect.stringContaining('--read-only'),
    });
    expect((await preview(change)).blockers).toMatchObject([{ kind: 'read-only' }]);
    // The audit line of the refusal asks who the caller is.
    const sent = proxy.requests.filter(({ path }) => !path.endsWith('/selfsubjectreviews'));
    expect(sent.filter(({ method }) => method !== 'GET')).toEqual([]);
  });

  test('a malformed request gets an error that names the field', async () => {
    const { session, cluster } = await setUp();
    const change = {
      type: 'configure-group',
      group: { name: 'x' },
      from: { replicas: 1 },
      to: { replicas: 'many' },
    };
    expect(await previewChange(session, { cluster, change })).toMatchObject({
      status: 'failed',
      message: expect.stringContaining('change.to.replicas'),
    });
    expect(await applyChange(session, null)).toMatchObject({ status: 'failed' });
  });
});

test('a review warns before a limit is passed, also by the autoscaler, and never blocks', async () => {
  const { group, review } = await setUp(
    {},
    { maxWorkerNodes: 40, maxWorkerVcpus: 1000, limitContact: 'ops@example.com' },
  );
  const limits = async (edits: object) => {
    const { warnings, blockers } = await review(group.name, edits);
    expect(blockers).toEqual([]);
    return messages(warnings.filter(({ kind }) => kind.startsWith('limit')));
  };
  expect(await limits({ replicas: 2 })).toBe('');
  expect(await limits({ replicas: 41 })).toMatch(
    /^This makes 4\d worker nodes, past the limit of 40. Contact ops@example.com.$/,
  );
  expect(await limits({ autoscaling: { min: 2, max: 600 } })).toMatch(
    /maximum there would be \d+ worker nodes.*\n.*worker vCPUs, past the limit of 1000/,
  );
});
