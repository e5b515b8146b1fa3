/** The fields of a Pod that `toPod` reads. A test fails when it reads one that is missing here. */
import {
  flag,
  inline,
  integer,
  list,
  map,
  one,
  quantity,
  textOrEmpty,
  time,
  type Message,
} from '@/server/kube/protobuf';

/** Only its presence counts. */
const ANYTHING: Message = {};

const METADATA: Message = {
  1: one('name'),
  3: one('namespace'),
  5: one('uid'),
  8: one('creationTimestamp', time),
  9: one('deletionTimestamp', time),
  11: map('labels'),
  12: map('annotations'),
  13: list('ownerReferences', {
    1: one('kind'),
    3: one('name'),
    4: one('uid'),
    5: one('apiVersion'),
    6: one('controller', flag),
    7: one('blockOwnerDeletion', flag),
  }),
  14: list('finalizers'),
};

/** For a watch that reads nothing else, of any built-in kind. */
export const METADATA_MESSAGE: Message = { 1: one('metadata', METADATA) };

const REQUIREMENT: Message = { 1: one('key'), 2: one('operator'), 3: list('values') };
const SELECTOR: Message = { 1: map('matchLabels'), 2: list('matchExpressions', REQUIREMENT) };
const RESOURCES: Message = { 2: map('requests', quantity) };

const CLAIM_TEMPLATE: Message = {
  1: one('metadata', METADATA),
  2: one('spec', {
    1: list('accessModes'),
    2: one('resources', RESOURCES),
    4: one('selector', SELECTOR),
    5: one('storageClassName', textOrEmpty),
    6: one('volumeMode'),
    9: one('volumeAttributesClassName'),
  }),
};

const VOLUME: Message = {
  1: one('name'),
  2: inline({
    1: one('hostPath', { 1: one('path'), 2: one('type') }),
    2: one('emptyDir', ANYTHING),
    3: one('gcePersistentDisk', ANYTHING),
    4: one('awsElasticBlockStore', ANYTHING),
    8: one('iscsi', ANYTHING),
    10: one('persistentVolumeClaim', { 1: one('claimName') }),
    11: one('rbd', ANYTHING),
    13: one('cinder', ANYTHING),
    22: one('azureDisk', ANYTHING),
    24: one('portworxVolume', ANYTHING),
    29: one('ephemeral', { 1: one('volumeClaimTemplate', CLAIM_TEMPLATE) }),
  }),
};

const CONTAINER: Message = {
  1: one('name'),
  6: list('ports', {
    2: one('hostPort', integer),
    3: one('containerPort', integer),
    4: one('protocol'),
    5: one('hostIP'),
  }),
  8: one('resources', RESOURCES),
  9: list('volumeMounts', { 1: one('name'), 2: one('readOnly', flag) }),
  24: one('restartPolicy'),
};

const NODE_TERM: Message = { 1: list('matchExpressions', REQUIREMENT), 2: list('matchFields', REQUIREMENT) };

const POD_TERM: Message = {
  1: one('labelSelector', SELECTOR),
  2: list('namespaces'),
  3: one('topologyKey'),
  4: one('namespaceSelector', SELECTOR),
  5: list('matchLabelKeys'),
  6: list('mismatchLabelKeys'),
};

const POD_AFFINITY: Message = {
  1: list('requiredDuringSchedulingIgnoredDuringExecution', POD_TERM),
  2: list('preferredDuringSchedulingIgnoredDuringExecution', {
    1: one('weight', integer),
    2: one('podAffinityTerm', POD_TERM),
  }),
};

const AFFINITY: Message = {
  1: one('nodeAffinity', {
    1: one('requiredDuringSchedulingIgnoredDuringExecution', { 1: list('nodeSelectorTerms', NODE_TERM) }),
    2: list('preferredDuringSchedulingIgnoredDuringExecution', {
      1: one('weight', integer),
      2: one('preference', NODE_TERM),
    }),
  }),
  2: one('podAffinity', POD_AFFINITY),
  3: one('podAntiAffinity', POD_AFFINITY),
};

const SPEC: Message = {
  1: list('volumes', VOLUME),
  2: list('containers', CONTAINER),
  7: map('nodeSelector'),
  10: one('nodeName'),
  11: one('hostNetwork', flag),
  18: one('affinity', AFFINITY),
  19: one('schedulerName'),
  20: list('initContainers', CONTAINER),
  22: list('tolerations', {
    1: one('key'),
    2: one('operator'),
    3: one('value'),
    4: one('effect'),
    5: one('tolerationSeconds', integer),
  }),
  25: one('priority', integer),
  31: one('preemptionPolicy'),
  32: map('overhead', quantity),
  33: list('topologySpreadConstraints', {
    1: one('maxSkew', integer),
    2: one('topologyKey'),
    3: one('whenUnsatisfiable'),
    4: one('labelSelector', SELECTOR),
    5: one('minDomains', integer),
    6: one('nodeAffinityPolicy'),
    7: one('nodeTaintsPolicy'),
    8: list('matchLabelKeys'),
  }),
  38: list('schedulingGates', ANYTHING),
  39: list('resourceClaims', ANYTHING),
  40: one('resources', RESOURCES),
};

const CONTAINER_STATE: Message = {
  1: one('waiting', { 1: one('reason'), 2: one('message') }),
  2: one('running', ANYTHING),
  3: one('terminated', {
    1: one('exitCode', integer),
    2: one('signal', integer),
    3: one('reason'),
    4: one('message'),
    6: one('finishedAt', time),
  }),
};

const CONTAINER_STATUS: Message = {
  1: one('name'),
  2: one('state', CONTAINER_STATE),
  3: one('lastState', CONTAINER_STATE),
  4: one('ready', flag),
  5: one('restartCount', integer),
  9: one('started', flag),
  10: map('allocatedResources', quantity),
  11: one('resources', RESOURCES),
};

const STATUS: Message = {
  1: one('phase'),
  2: list('conditions', { 1: one('type'), 2: one('status'), 5: one('reason'), 6: one('message') }),
  4: one('reason'),
  7: one('startTime', time),
  8: list('containerStatuses', CONTAINER_STATUS),
  9: one('qosClass'),
  10: list('initContainerStatuses', CONTAINER_STATUS),
};

export const POD_MESSAGE: Message = { ...METADATA_MESSAGE, 2: one('spec', SPEC), 3: one('status', STATUS) };
