import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  ago,
  condition,
  core,
  diagnose,
  factsOf,
  group,
  JOINED,
  machine,
  machineSet,
  node,
  object,
  vm,
} from '@/testing/diagnosis';
import { SEEDED, someFields } from '@/testing/properties';
import { diagnoseCluster } from './cluster';

const PAUSED = { metadata: { annotations: { 'cluster.x-k8s.io/paused': '' } } };
const YOUNG = { metadata: { creationTimestamp: ago(1) } };
const having = (...conditions: object[]) => ({ status: { conditions } });

describe('a machine without a node', () => {
  const full = condition('VMProvisioned', 'False', 'CloningFailed', 'no host has 16Gi free', 2880);
  const summary = condition('Ready', 'False', 'CloningFailed', '1 of 2 completed');

  test.each([
    ['conditions', having(condition('Paused', 'False', 'NotPaused'), summary, full)],
    ['v1beta2 conditions of a v1beta1 object', { status: { v1beta2: { conditions: [full] } } }],
    ['deprecated conditions', { status: { deprecated: { v1beta1: { conditions: [full] } } } }],
    ['a severity', having({ ...full, reason: 'Cloning', severity: 'Error' })],
    ['failureMessage', { status: { failureMessage: full.message } }],
  ])('the provider is quoted from %s', (_, status) => {
    expect(diagnose([machine(), vm(status)])).toMatchObject([
      {
        kind: 'provider/cannot-create',
        subjects: [{ kind: 'Machine', namespace: 'fleet', name: 'web-1' }],
        params: { name: 'web-1', message: full.message },
        summary: 'The provider cannot create web-1: no host has 16Gi free',
        stalled: true,
      },
    ]);
  });

  test("the Machine's mirror stands in for a provider's object that cannot be read", () => {
    expect(diagnose([machine(having({ ...full, type: 'InfrastructureReady' }))])).toMatchObject([
      {
        kind: 'provider/cannot-create',
        params: { message: full.message },
        summary: 'The provider cannot create web-1: no host has 16Gi free',
      },
    ]);
  });

  test('a step that takes time is mentioned only when it has taken long', () => {
    const cloning = (minutes: number) => vm(having(condition('Ready', 'False', 'Cloning', '', minutes)));
    expect(diagnose([machine(YOUNG), cloning(1)])).toEqual([]);
    expect(diagnose([machine(), cloning(6)])).toMatchObject([
      {
        kind: 'provider/not-created',
        params: { message: 'Cloning' },
        summary: 'The provider has not created web-1: Cloning',
      },
    ]);
  });

  test.each([
    [
      'waits for bootstrap data',
      [machine(), vm(having(condition('Ready', 'False', 'WaitingForBootstrapData')))],
    ],
    [
      'says nothing',
      [
        machine(
          having(
            condition(
              'InfrastructureReady',
              'False',
              'NotReady',
              'VSphereMachine status.initialization.provisioned is false',
            ),
          ),
        ),
      ],
    ],
  ])('a provider that %s is not blamed', (_, objects) => {
    expect(diagnose(objects, { readErrors: ['Cannot list machinesets.'] })).toMatchObject([
      {
        kind: 'unknown/machine',
        params: { state: 'no-node', readErrors: ['Cannot list machinesets.'] },
        cause: 'unknown',
        nextStep: expect.stringContaining('Cannot list machinesets.'),
      },
    ]);
  });

  test('a node never joined, unless it is there or nobody could look', () => {
    const created = (reason: string) =>
      machine(
        { spec: JOINED.spec },
        having(condition('InfrastructureReady', 'True'), condition('NodeHealthy', 'Unknown', reason)),
      );
    expect(diagnose([created('InspectionFailed')])).toMatchObject([
      { kind: 'never-joined', cause: 'never-joined', since: ago(40) },
    ]);
    expect(diagnose([created('InspectionFailed'), node({ spec: { providerID: null } })])).toMatchObject([
      {
        kind: 'never-joined/provider-id',
        cause: 'never-joined',
        summary: expect.stringContaining('lacks the provider ID'),
        evidence: [
          { on: 'management' },
          { details: [{ path: 'spec.providerID', value: null }], lines: ['spec.providerID: not set'] },
        ],
      },
    ]);
    expect(diagnose([created('InspectionFailed'), node()])).toMatchObject([{ cause: 'unknown' }]);
    expect(diagnose([created('ConnectionDown')])).toMatchObject([{ cause: 'unknown' }]);
  });

  test('a paused infrastructure machine is named', () => {
    expect(diagnose([machine(), vm(PAUSED)])).toMatchObject([
      {
        kind: 'paused',
        params: { work: { type: 'machine-creation' }, pausedObject: { kind: 'VSphereMachine' } },
        summary: 'Creation of web-1 waits for the pause on VSphereMachine web-1 to be lifted',
      },
    ]);
  });
});

test('a node is not called down because Cluster API has lost its connection', () => {
  const seen = (reason: string) =>
    machine(JOINED, having(condition('NodeReady', 'Unknown', reason, '* Node.Ready: Silent', 1)));
  expect(diagnose([seen('NodeReadyUnknown')], { nodes: undefined })).toMatchObject([
    {
      kind: 'node-down',
      subjects: [{ kind: 'Node', name: 'web-1' }],
      params: { message: 'Silent', outOfService: false },
      summary: 'Node web-1 is not Ready: Silent',
    },
  ]);
  expect(diagnose([seen('ConnectionDown')], { nodes: undefined }).map(({ cause }) => cause)).not.toContain(
    'node-down',
  );
});

describe('a group', () => {
  const failed = 'KubeadmControlPlane fleet/cp is upgrading ("ControlPlaneIsStable" preflight check failed)';

  test.each([
    condition(
      'ScalingUp',
      'True',
      'ScalingUp',
      `Scaling up from 0 to 1 replicas is blocked because:\n* ${failed}`,
    ),
    condition('MachinesCreated', 'False', 'PreflightCheckFailed', failed),
  ])('a preflight check is read from $type of the MachineSet', (reported) => {
    expect(diagnose([machineSet(having(reported))])).toMatchObject([
      {
        kind: 'preflight/workers',
        params: { checks: ['ControlPlaneIsStable'], prevents: 'adding' },
        notice: null,
        summary:
          'Preflight check ControlPlaneIsStable lets no machine be added: the control plane is being created or upgraded',
      },
    ]);
  });

  test('a version skew takes the place of the notice that the group is behind', () => {
    const skew = condition(
      'MachinesCreated',
      'False',
      '',
      'too old ("KubeadmVersionSkew" preflight check failed)',
    );
    expect(diagnose([machineSet(having(skew))])).toMatchObject([
      {
        kind: 'preflight/workers',
        notice: 'BehindControlPlane',
        nextStep: expect.stringContaining("Give the group the control plane's version"),
      },
    ]);
  });

  test("a control plane's own checks are quoted", () => {
    const ref = { apiGroup: 'controlplane.cluster.x-k8s.io', kind: 'KubeadmControlPlane', name: 'cp' };
    const message =
      'Scaling up from 1 to 3 replicas is blocked because:\n* waiting for etcd cluster to become healthy';
    const plane = object(
      `${ref.apiGroup}/v1beta2`,
      ref.kind,
      'cp',
      { spec: { replicas: 3 } },
      having(condition('ScalingUp', 'True', '', message)),
    );
    expect(
      diagnose([
        core('Cluster', 'prod', { spec: { controlPlaneRef: ref } }),
        plane,
        group({ spec: { replicas: 0 } }),
      ]),
    ).toMatchObject([
      {
        kind: 'preflight/control-plane',
        params: { reasons: ['waiting for etcd cluster to become healthy'] },
        summary: 'A preflight check holds the control plane: waiting for etcd cluster to become healthy',
      },
    ]);
  });

  test('a missing template is told before it is needed, but stalls nothing then', () => {
    expect(diagnose([machine(JOINED), node()], { isMissing: () => true })).toMatchObject([
      {
        kind: 'missing-template',
        subjects: [{ kind: 'MachineDeployment', namespace: 'fleet', name: 'web' }],
        params: { templates: [{ kind: 'VSphereMachineTemplate', name: 'web' }], topology: false },
        summary: 'VSphereMachineTemplate web does not exist, so no machine can be made',
        stalled: false,
      },
    ]);
  });

  test('a pause is told, with its object, only when something waits for it', () => {
    const rolling = having(condition('RollingOut', 'True'));
    expect(diagnose([machineSet(PAUSED)])).toMatchObject([
      {
        kind: 'paused',
        params: { work: { type: 'scaling-up' }, pausedObject: { kind: 'MachineSet' }, by: 'annotation' },
        summary: 'Scaling up waits for the pause on MachineSet web-a to be lifted',
      },
    ]);
    expect(diagnose([group({ spec: { paused: true }, ...rolling }), machine(JOINED), node()])).toMatchObject([
      {
        kind: 'paused',
        params: { work: { type: 'rollout' }, pausedObject: { kind: 'MachineDeployment' }, by: 'field' },
        summary: 'The rollout waits for the pause on MachineDeployment web to be lifted',
        since: ago(40),
      },
    ]);
    expect(diagnose([group(PAUSED), machine(JOINED), node()])).toEqual([]);
  });

  test("a stall with no known cause takes the place of the notice, and shows the MachineSet's conditions", () => {
    const refused = condition('MachinesCreated', 'False', 'InfrastructureTemplateCloningFailed', 'denied');
    const [found] = diagnose([
      machineSet({ status: { deprecated: { v1beta1: { conditions: [refused] } } } }),
    ]);
    expect(found).toMatchObject({
      kind: 'unknown/stalled',
      params: { stalledForMs: 600 * 60_000 },
      cause: 'unknown',
      notice: 'ProgressDeadlineExceeded',
    });
    expect(found?.evidence[1]?.lines).toEqual([
      'MachinesCreated=False (InfrastructureTemplateCloningFailed): denied',
    ]);
  });

  test('any status at all gives diagnoses with IDs of their own', () => {
    const types = fc.constantFrom(
      'Ready',
      'Deleting',
      'ScalingUp',
      'NodeReady',
      'InfrastructureReady',
      'Paused',
    );
    const conditions = fc.array(
      fc.record(
        {
          type: types,
          status: fc.constantFrom('True', 'False'),
          message: fc.string(),
          lastTransitionTime: fc.constantFrom(ago(60), 'never'),
        },
        { requiredKeys: [] },
      ),
    );
    const status = fc.oneof(someFields, fc.record({ conditions })).map((each) => ({ status: each }));
    const patches = fc.tuple(
      status,
      fc.constantFrom({}, PAUSED, { metadata: { deletionTimestamp: ago(5) } }),
    );
    fc.assert(
      fc.property(patches, patches, patches, (a, b, c) => {
        const found = diagnoseCluster(
          factsOf([machine(...a), vm(b[0]), machineSet({ ...b[0], ...b[1] }), group({ ...c[0], ...c[1] })]),
        );
        expect(new Set(found.map(({ id }) => id)).size).toBe(found.length);
        for (const { since } of found) expect(since === null || Date.parse(since) > 0).toBe(true);
      }),
      SEEDED,
    );
  });
});
