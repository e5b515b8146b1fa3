/** The version, and how machines are replaced and removed. */
import { isTopology } from '@/lib/capi/group';
import { broken } from '@/lib/capi/settings/checks/problem';
import { checkMaxSurge, checkMaxUnavailable, checkStrategy } from '@/lib/capi/settings/checks/rollout';
import { checkOption, checkSeconds } from '@/lib/capi/settings/checks/simple';
import { defineSetting } from '@/lib/capi/settings/descriptor';
import { textField } from '@/lib/capi/settings/form/fields';
import { READERS } from '@/lib/capi/settings/form/readers';
import { CODECS, storedAt, type LayoutPaths } from '@/lib/capi/settings/plain';
import { retired } from '@/lib/capi/settings/retired';
import { version } from '@/lib/capi/settings/topology';
import { DELETE_ORDERS } from '@/lib/capi/settings/value-types';
import { normaliseVersion } from '@/lib/kube/version';
import { COUNT_OR_SHARE, DURATION, SECONDS, TEXT, WHOLE_NUMBER } from './common';
import { DEFAULT_ROLLOUT } from '@/lib/capi/settings/defaults';

function inStrategy(field: string): LayoutPaths {
  const paths: [string, string] = [`rollout.strategy.${field}`, `strategy.${field}`];
  return { deployment: paths, topologyWorker: paths };
}

function deletionTimeout(name: string): LayoutPaths {
  const inEntry: [string, string] = [`deletion.${name}Seconds`, name];
  return {
    deployment: [`template.spec.deletion.${name}Seconds`, `template.spec.${name}`],
    kubeadm: [`machineTemplate.spec.deletion.${name}Seconds`, `machineTemplate.${name}`],
    topologyWorker: inEntry,
    topologyControlPlane: inEntry,
  };
}

const DELETE_ORDER: [string, string] = ['deletion.order', 'strategy.rollingUpdate.deletePolicy'];

export const ROLLOUT_SETTINGS = {
  version: defineSetting({
    ...TEXT,
    ...version,
    label: 'Kubernetes version',
    help: 'A change replaces every machine.',
    // A version is of no use without the image that holds it, and a topology has one for all groups.
    inherited: {
      needsSameProvider: true,
      needsSameOs: () => true,
      isReadable: ({ group }) => !isTopology(group),
    },
    field: textField(READERS.version),
    check: ({ after }) =>
      normaliseVersion(after ?? '') === after ? undefined : broken('invalid/partial-version', {}),
  }),
  strategy: defineSetting({
    ...TEXT,
    ...storedAt(CODECS.text, {
      ...inStrategy('type'),
      otherControlPlane: ['rollout.strategy.type', 'rolloutStrategy.type'],
    }),
    label: 'Strategy',
    default: DEFAULT_ROLLOUT.strategy,
    inherited: true,
    // Radio buttons have no way to show that nothing is set.
    field: textField(READERS.text, (strategy) => strategy ?? DEFAULT_ROLLOUT.strategy),
    check: checkStrategy,
  }),
  maxSurge: defineSetting({
    ...COUNT_OR_SHARE,
    ...storedAt(CODECS.intOrPercent, {
      ...inStrategy('rollingUpdate.maxSurge'),
      kubeadm: ['rollout.strategy.rollingUpdate.maxSurge', 'rolloutStrategy.rollingUpdate.maxSurge'],
    }),
    label: 'maxSurge',
    help: 'How many extra machines a rollout may add, as a number or a percentage. The default is 1.',
    default: DEFAULT_ROLLOUT.maxSurge,
    inherited: true,
    check: checkMaxSurge,
  }),
  maxUnavailable: defineSetting({
    ...COUNT_OR_SHARE,
    ...storedAt(CODECS.intOrPercent, inStrategy('rollingUpdate.maxUnavailable')),
    label: 'maxUnavailable',
    help: 'How many machines may be missing in a rollout, as a number or a percentage. The default is 0.',
    default: DEFAULT_ROLLOUT.maxUnavailable,
    inherited: true,
    check: checkMaxUnavailable,
  }),
  minReadySeconds: defineSetting({
    ...SECONDS,
    ...storedAt(CODECS.number, {
      deployment: ['template.spec.minReadySeconds', 'minReadySeconds'],
      topologyWorker: 'minReadySeconds',
    }),
    label: 'minReadySeconds',
    help: 'For how many seconds a node must be Ready before it counts as available. The default is 0.',
    default: 0,
    inherited: true,
  }),
  nodeDrainTimeout: defineSetting({
    ...DURATION,
    ...storedAt(CODECS.seconds, deletionTimeout('nodeDrainTimeout')),
    label: 'nodeDrainTimeout',
    help: 'How long a drain may take, such as 90s or 5m. The default is 0, which means no limit.',
    default: 0,
    inherited: true,
  }),
  nodeVolumeDetachTimeout: defineSetting({
    ...DURATION,
    ...storedAt(CODECS.seconds, deletionTimeout('nodeVolumeDetachTimeout')),
    label: 'nodeVolumeDetachTimeout',
    help: 'How long to wait for volumes to detach. The default is 0, which means no limit.',
    default: 0,
    inherited: true,
  }),
  nodeDeletionTimeout: defineSetting({
    ...DURATION,
    ...storedAt(CODECS.seconds, deletionTimeout('nodeDeletionTimeout')),
    label: 'nodeDeletionTimeout',
    help: 'How long to retry deleting the Node. The default is 10s, and 0 means for ever.',
    default: 10,
    inherited: true,
  }),
  progressDeadlineSeconds: defineSetting({
    ...SECONDS,
    ...retired('progressDeadlineSeconds'),
    label: 'progressDeadlineSeconds',
    help: 'After how many seconds without progress a rollout shows as stalled. The default is 600.',
    default: DEFAULT_ROLLOUT.progressDeadlineSeconds,
    inherited: true,
    check: ({ after }) => checkSeconds(after, 1),
  }),
  revisionHistoryLimit: defineSetting({
    ...WHOLE_NUMBER,
    ...retired('revisionHistoryLimit'),
    label: 'revisionHistoryLimit',
    help: 'How many earlier revisions to keep. The default is 1.',
    default: 1,
    inherited: true,
  }),
  failureDomain: defineSetting({
    ...TEXT,
    ...storedAt(CODECS.text, { deployment: 'template.spec.failureDomain', topologyWorker: 'failureDomain' }),
    label: 'Failure domain',
    help: 'The zone of all its machines. A change replaces them.',
    inherited: { needsSameProvider: true },
  }),
  deleteOrder: defineSetting({
    ...TEXT,
    ...storedAt(CODECS.text, { deployment: DELETE_ORDER, topologyWorker: DELETE_ORDER }),
    label: 'Delete order',
    help: 'Which healthy machine goes first when the group shrinks.',
    default: 'Random',
    inherited: true,
    check: ({ after }) => checkOption(after, DELETE_ORDERS),
  }),
};
