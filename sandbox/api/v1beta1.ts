// Where v1beta1 keeps what v1beta2 keeps elsewhere.
import type { FailureDomain } from '@/sandbox/api/cluster';
import { type FieldMove, move, translate, type Translation, within } from '@/sandbox/api/conversion';
import type { Reference, VersionedReference } from '@/sandbox/api/types';
import { formatDuration, parseDuration } from '@/sandbox/api/values';
import { groupOf, type Labels } from '@/sandbox/kube/object';

const duration: Translation = { up: parseDuration, down: formatDuration };

const onlyNewer: Translation = { up: (value) => value, down: () => undefined };

const reference: Translation = {
  up: ({ apiVersion = '', kind, name }: VersionedReference) => ({
    apiGroup: groupOf(apiVersion),
    kind,
    name,
  }),
  down: ({ apiGroup, kind, name }: Reference, { namespace, apiVersionOf }) => ({
    apiVersion: apiVersionOf(kind) ?? `${apiGroup}/v1beta1`,
    kind,
    name,
    namespace,
  }),
};

const flags: Translation = {
  up: (map: Labels) => Object.entries(map).map(([name, value]) => ({ name, value })),
  down: (list: { name: string; value: string }[]) =>
    Object.fromEntries(list.map((arg) => [arg.name, arg.value])),
};

export const failureDomains = {
  up: (map: Record<string, object>): FailureDomain[] =>
    Object.entries(map).map(([name, domain]) => ({ name, ...domain })),
  down: (list: FailureDomain[]): object =>
    Object.fromEntries(list.map(({ name, ...domain }) => [name, domain])),
};

const nodeReference: Translation = {
  up: ({ name }: Reference) => ({ name }),
  down: ({ name }: Reference) => ({ apiVersion: 'v1', kind: 'Node', name }),
};

const timeouts = ['nodeDrainTimeout', 'nodeVolumeDetachTimeout', 'nodeDeletionTimeout'].map((name) =>
  move(name, `deletion.${name}Seconds`, duration),
);

const machineSpec = [
  ...timeouts,
  translate('infrastructureRef', reference),
  translate('bootstrap.configRef', reference),
];

const groupSpec = [
  ...within('template.spec', machineSpec),
  move('minReadySeconds', 'template.spec.minReadySeconds'),
];

const strategy = (maxInFlight: string): FieldMove[] => [
  move('strategy.rollingUpdate.deletePolicy', 'deletion.order'),
  move('strategy.remediation.maxInFlight', maxInFlight),
  move('strategy', 'rollout.strategy'),
];

const healthCheck = [
  ...within('unhealthyConditions[]', [move('timeout', 'timeoutSeconds', duration)]),
  move('unhealthyConditions', 'checks.unhealthyNodeConditions'),
  move('nodeStartupTimeout', 'checks.nodeStartupTimeoutSeconds', duration),
  move('maxUnhealthy', 'remediation.triggerIf.unhealthyLessThanOrEqualTo'),
  move('unhealthyRange', 'remediation.triggerIf.unhealthyInRange'),
  move('remediationTemplate', 'remediation.templateRef'),
];

const topologyGroup = [
  ...timeouts,
  ...within('machineHealthCheck', [...healthCheck, move('enable', 'enabled')]),
  move('machineHealthCheck', 'healthCheck'),
];

const topologyWorker = [...topologyGroup, ...strategy('healthCheck.remediation.maxInFlight')];

const kubeadmConfig = ['initConfiguration', 'joinConfiguration'].map((phase) =>
  translate(`${phase}.nodeRegistration.kubeletExtraArgs`, flags),
);

const controlPlaneSpec = [
  ...within('kubeadmConfigSpec', kubeadmConfig),
  ...within('machineTemplate', [
    ...timeouts,
    move('deletion', 'spec.deletion'),
    move('infrastructureRef', 'spec.infrastructureRef', reference),
    move('readinessGates', 'spec.readinessGates'),
  ]),
  move('rolloutAfter', 'rollout.after'),
  move('rolloutBefore', 'rollout.before'),
  move('rolloutStrategy', 'rollout.strategy'),
  ...within('remediationStrategy', [
    move('retryPeriod', 'retryPeriodSeconds', duration),
    move('minHealthyPeriod', 'minHealthyPeriodSeconds', duration),
  ]),
  move('remediationStrategy', 'remediation'),
];

/** v1beta1 has its own conditions and counters at the top, and those of v1beta2 under `v1beta2`. */
const status = (legacy: string[], current: string[], more: FieldMove[] = []): FieldMove[] =>
  within('status', [
    ...['conditions', ...legacy].map((name) => move(name, `deprecated.v1beta1.${name}`)),
    ...['conditions', ...current].map((name) => move(`v1beta2.${name}`, name)),
    ...more,
  ]);

const READY = ['readyReplicas', 'availableReplicas'];
const UPDATED = ['updatedReplicas', 'unavailableReplicas'];
const COUNTERS = [...READY, 'upToDateReplicas'];

export const V1BETA1_MOVES: Record<string, FieldMove[]> = {
  Cluster: [
    ...within('spec', [translate('controlPlaneRef', reference), translate('infrastructureRef', reference)]),
    ...within('spec.topology', [
      move('class', 'classRef.name'),
      move('classNamespace', 'classRef.namespace'),
      ...within('controlPlane', topologyGroup),
      ...within('workers.machineDeployments[]', topologyWorker),
    ]),
    ...status(
      [],
      ['controlPlane', 'workers'],
      [
        move('infrastructureReady', 'initialization.infrastructureProvisioned'),
        move('controlPlaneReady', 'initialization.controlPlaneInitialized'),
        translate('failureDomains', failureDomains),
      ],
    ),
  ],
  ClusterClass: [
    ...within('spec', [
      ...['infrastructure', 'controlPlane', 'controlPlane.machineInfrastructure'].map((path) =>
        move(`${path}.ref`, `${path}.templateRef`),
      ),
      ...within('controlPlane', topologyGroup),
      ...within('workers.machineDeployments[]', [
        ...topologyWorker,
        move('template.metadata', 'metadata'),
        move('template.bootstrap.ref', 'bootstrap.templateRef'),
        move('template.infrastructure.ref', 'infrastructure.templateRef'),
      ]),
    ]),
    ...status([], []),
  ],
  MachineDeployment: [
    ...within('spec', [
      ...groupSpec,
      ...strategy('remediation.maxInFlight'),
      move('rolloutAfter', 'rollout.after'),
    ]),
    ...status([...READY, ...UPDATED], COUNTERS),
  ],
  MachineSet: [
    ...within('spec', [...groupSpec, move('deletePolicy', 'deletion.order')]),
    ...status([...READY, 'fullyLabeledReplicas'], COUNTERS),
  ],
  MachinePool: within('spec', groupSpec),
  Machine: [
    ...within('spec', [...machineSpec, translate('minReadySeconds', onlyNewer)]),
    ...status(
      [],
      [],
      [
        move('bootstrapReady', 'initialization.bootstrapDataSecretCreated'),
        move('infrastructureReady', 'initialization.infrastructureProvisioned'),
        translate('nodeRef', nodeReference),
      ],
    ),
  ],
  MachineHealthCheck: [...within('spec', healthCheck), ...status([], [])],
  KubeadmControlPlane: [
    ...within('spec', controlPlaneSpec),
    ...status(['readyReplicas', ...UPDATED], COUNTERS, [
      move('initialized', 'initialization.controlPlaneInitialized'),
      move('lastRemediation.timestamp', 'lastRemediation.time'),
    ]),
  ],
  KubeadmControlPlaneTemplate: within('spec.template.spec', controlPlaneSpec),
  KubeadmConfig: [
    ...within('spec', kubeadmConfig),
    ...status([], [], [move('ready', 'initialization.dataSecretCreated')]),
  ],
  KubeadmConfigTemplate: within('spec.template.spec', kubeadmConfig),
};
