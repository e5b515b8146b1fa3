import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { createGroup, deleteGroup, type TestGroup } from '@/testing/groups';
import { FLAVOURS, sharedSandbox, type TestSandbox } from '@/testing/sandbox';

const SIZE = 'cluster.x-k8s.io/cluster-api-autoscaler-node-group';
const range = (min: string, max: string) => ({
  annotations: { [`${SIZE}-min-size`]: min, [`${SIZE}-max-size`]: max },
});

describe.each(FLAVOURS)('admission on %s', (flavour) => {
  let sandbox: TestSandbox;
  let group: TestGroup;
  let older: boolean;
  beforeAll(async () => {
    sandbox = await sharedSandbox(flavour);
    older = sandbox.apiVersion === 'v1beta1';
    group = await createGroup(sandbox, { replicas: 0 });
  });
  afterAll(() => deleteGroup(sandbox, group));

  const dryRun = (target: TestGroup['template'], patch: object, subresource?: string) =>
    sandbox.management.patch(target.apiVersion, target.kind, target.name, patch, {
      dryRun: true,
      subresource,
    });
  const pace = (rollingUpdate: object) =>
    dryRun(group, {
      spec: older ? { strategy: { rollingUpdate } } : { rollout: { strategy: { rollingUpdate } } },
    });

  it('fills in the defaults of its version', async () => {
    const strategy = { type: 'RollingUpdate', rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } };
    expect((await dryRun(group, {})).spec).toMatchObject(
      older ? { strategy, progressDeadlineSeconds: 600, revisionHistoryLimit: 1 } : { rollout: { strategy } },
    );
  });

  it("makes omitted replicas 1, or the old count within the autoscaler's range", async () => {
    const omit = async (metadata?: object) =>
      (await dryRun(group, { metadata, spec: { replicas: null } })).spec.replicas;
    expect(await omit()).toBe(1);
    expect(await omit(range('0', '5'))).toBe(0);
    expect(await omit(range('3', '5'))).toBe(3);
    await expect(omit(range('few', '5'))).rejects.toThrow('could not parse');
  });

  it('names the refused field as its version does', async () => {
    const field = `spec.${older ? '' : 'rollout.'}strategy.rollingUpdate.maxSurge`;
    await expect(pace({ maxSurge: 'many' })).rejects.toMatchObject({
      code: 422,
      status: { details: { causes: [{ field }] } },
    });
    const timeout = older ? { nodeDrainTimeout: 'soon' } : { deletion: { nodeDrainTimeoutSeconds: -1 } };
    await expect(dryRun(group, { spec: { template: { spec: timeout } } })).rejects.toThrow(
      'nodeDrainTimeout',
    );
  });

  it('refuses a rollout that cannot move, from v1beta2 on', async () => {
    const outcome = await pace({ maxSurge: 0 }).then(() => 'accepted', String);
    expect(outcome).toContain(older ? 'accepted' : 'cannot both be 0');
  });

  it('refuses a reserved taint, or in v1beta1 any', async () => {
    const taints = [{ key: 'node.kubernetes.io/mine', effect: 'NoSchedule', propagation: 'Always' }];
    await expect(dryRun(group, { spec: { template: { spec: { taints } } } })).rejects.toThrow(
      older ? 'unknown field' : 'must not have the prefix node.kubernetes.io/',
    );
  });

  it('keeps machine templates immutable', async () => {
    await expect(dryRun(group.template, { spec: { template: { spec: { numCPUs: 6 } } } })).rejects.toThrow(
      'immutable',
    );
    const trial = { metadata: { annotations: { 'topology.cluster.x-k8s.io/dry-run': '' } } };
    await dryRun(group.template, { ...trial, spec: { template: { spec: { numCPUs: 6 } } } });
    expect((await dryRun(group.template, { metadata: { labels: { a: 'b' } } })).metadata.labels?.a).toBe('b');
  });

  it('keeps the control plane odd and within one minor version', async () => {
    const name = `${sandbox.cluster.name}-control-plane`;
    const plane = { apiVersion: `controlplane.${group.apiVersion}`, kind: 'KubeadmControlPlane', name };
    for (const subresource of [undefined, 'scale']) {
      await expect(dryRun(plane, { spec: { replicas: 2 } }, subresource)).rejects.toThrow('even number');
    }
    await expect(dryRun(plane, { spec: { version: 'v1.36.0' } })).rejects.toThrow(
      'cannot update Kubernetes version',
    );
    const { spec } = await dryRun(plane, { spec: { replicas: 5, version: '1.35.0' } });
    expect(spec).toMatchObject({ replicas: 5, version: 'v1.35.0' });
  });

  it('refuses a health check that is too hasty or selects everything', async () => {
    const check = { apiVersion: group.apiVersion, kind: 'MachineHealthCheck', name: 'default' };
    const hasty = older ? { nodeStartupTimeout: '10s' } : { checks: { nodeStartupTimeoutSeconds: 10 } };
    await expect(dryRun(check, { spec: hasty })).rejects.toThrow('at least 30s');
    await expect(dryRun(check, { spec: { selector: { matchLabels: null } } })).rejects.toThrow(
      'must not be empty',
    );
  });
});
