import { mapValues } from 'es-toolkit';
import { formatPath } from '@/lib/base/path';
import { count, nameList, plural } from '@/lib/base/text';
import { formatLabelList } from '@/lib/capi/settings/node-metadata';
import { formatAmount } from '@/lib/kube/quantity';
import type { Wording } from '@/lib/plan/kinds';
import { namesOf, type Subject } from '@/lib/plan/subject';
import { BOOTSTRAP_WORDING } from '@/lib/capi/bootstrap/wording';
import { RESOURCE_WORDS } from './kubelet-describe';
import type { NodeConfigKinds, Shortage } from './kinds';
import type { NodeDegradation, PoolDegradation } from './pool-row';

const names = (subjects: Subject[]): string => nameList(namesOf(subjects));

function describeShortage({ resource, requested, allocatable }: Shortage): string {
  return `${RESOURCE_WORDS[resource]} ${formatAmount(resource, requested)} against ${formatAmount(resource, allocatable)}`;
}

export function describeNodeDegradation(cause: NodeDegradation): string {
  if (cause.kind === 'reported') return cause.message;
  return cause.kind === 'not-ready' ? 'It is not Ready.' : 'It failed its health check.';
}

export function describePoolDegradation(degradation: PoolDegradation): string {
  switch (degradation.kind) {
    case 'reported':
      return degradation.messages.join(' ');
    case 'node':
      return `${degradation.node}: ${describeNodeDegradation(degradation.cause)}`;
    case 'stalled':
      return 'The group is stalled. Node Groups says why.';
  }
}

const BOOTSTRAP_FINDINGS = mapValues(
  BOOTSTRAP_WORDING,
  (sentence) => (params: { isOld?: boolean }) =>
    `${params.isOld ? 'This fault was there before the change. ' : ''}${sentence(params as never)}`,
);

export const NODE_CONFIG_WORDING: Wording<NodeConfigKinds> = {
  findings: {
    ...BOOTSTRAP_FINDINGS,
    'invalid/file-path': ({ os }) =>
      `Give a full path without spaces, such as ${os === 'Linux' ? '/etc/motd' : 'C:\\k\\setup.ps1'}.`,
    'invalid/reserved-file-path': () => 'Nodedeck keeps its own files there. Choose another path.',
    'invalid/file-mode': () => 'Give a mode such as 0644.',
    'invalid/file-owner': () => 'Give a user and group, such as root:root.',
    'invalid/empty-file': () => 'Give its content, or remove the file.',
    'invalid/flag-name': () => "Give a flag's name, such as node-labels.",
    'invalid/flag-has-field': ({ flag }) => `${flag} has a field of its own above. Set it there.`,
    'invalid/ntp-server': ({ server }) =>
      `${server} is no host name or address. Give one such as ntp.example.com.`,
    'invalid/login-name': () => 'Give a login name, such as ops.',
    'invalid/private-key': () => 'This is a private key. Paste the public one, from the .pub file.',
    'invalid/public-key': () => 'Give public keys such as "ssh-ed25519 AAAA…", one on each line.',

    'nothing-allocatable': ({ resource }, nodes) =>
      `This leaves no ${RESOURCE_WORDS[resource]} for pods on ${names(nodes)}, and its kubelet would not start. Reserve less.`,
    'no-longer-fit': ({ pool, nodes }) => {
      const details = nodes.map(
        ({ name, shortages }) => `${name} (${shortages.map(describeShortage).join(', ')})`,
      );
      return `Today's pods would no longer fit on ${count(nodes.length, 'node')} of ${pool}: ${nameList(details, 3)}.`;
    },
    'pod-cidr': ({ maxPods, addresses, podCIDR }, nodes) =>
      `maxPods ${maxPods} passes the ${addresses} addresses in the pod CIDR of ${names(nodes)}, ${podCIDR}. Further pods would get no address.`,

    'gone/kubelet-config': (_, config) => `The KubeletConfig ${names(config)} does not exist any more.`,
    'invalid/kubelet-config-exists': (_, config) =>
      `${names(config)} exists already. Edit it, or choose another name.`,
    'invalid/refused-kubelet-setting': ({ setting }) =>
      `The operator refuses ${setting} in a KubeletConfig. Remove it.`,
    'invalid/reserve-with-auto-sizing': () =>
      'The operator refuses a system reserve beside automatic sizing. Clear one of them.',
    'may-be-refused': ({ setting }) =>
      `Some releases of the operator refuse ${formatPath(setting)}. Check the condition afterwards.`,
    'no-pool': ({ hasLabels }) =>
      `The selector matches no pool, so the operator would ignore this. ${hasLabels ? 'Change it, or label a pool.' : 'Choose a pool.'}`,
    'pool-full': (_, pools) =>
      `${names(pools)} has reached the limit of ten KubeletConfigs. Edit its last one, or delete that first.`,
    'automatic-reserve-ends': ({ cpu, memory }, pool) =>
      `On ${names(pool)} the system reserve is no longer sized automatically. Every node then reserves ${cpu} of CPU and ${memory} of memory, whatever its size. If that is too little, set both under System reserve.`,
    overridden: ({ by, setsReserve }, pool) =>
      `On ${names(pool)} ${setsReserve ? 'only the system reserve of this counts' : 'this has no effect'}, because ${by} comes after it and KubeletConfigs do not merge. Edit that one.`,
    overrides: ({ config, backAtDefault }, pool) => {
      const lost =
        backAtDefault.length > 0
          ? ` Back at the default: ${nameList(backAtDefault.map((path) => formatPath(path)))}.`
          : '';
      return `On ${names(pool)} this overrides ${config}, since KubeletConfigs do not merge.${lost}`;
    },
    'left-behind': ({ config }, pool) =>
      `${names(pool)} is no longer matched, but keeps its settings until ${config} is deleted.`,

    'gone/pool': (_, pool) => `There is no MachineConfigPool ${names(pool)}.`,
    'invalid/pool-max-unavailable': () => 'Give a whole number, or a percentage up to 100%.',
    'invalid/pool-max-unavailable-zero': () => 'The operator reads 0 as 1. To stop updates, pause the pool.',
    'invalid/pool-quorum': ({ mayBeDown, nodes }) =>
      `With more than ${mayBeDown} of ${nodes} control plane nodes down, etcd loses its quorum. Give ${mayBeDown}.`,
    'pool-pause': () =>
      'Nodes that are updating finish. No other starts, for upgrades either, until the pool is resumed.',
    'pool-paused': ({ nodes }, pool) =>
      `The pool ${names(pool)} is paused. Its ${count(nodes, 'node')} will drain and reboot when it is resumed.`,
    'pool-held': ({ unavailable, maxUnavailable }, pool) =>
      `The pool ${names(pool)} will wait: ${nameList(unavailable)} already ${plural(unavailable.length, 'uses', 'use')} up its maxUnavailable of ${maxUnavailable}.`,
    'api-outage/reboot': () => 'The only control plane node reboots, so the API is down meanwhile.',
  },
  actions: {
    'configure-nodes': (_, groups) => ({
      title: `Change the nodes of ${names(groups)}`,
      accepted: `Rolling the new configuration out to ${names(groups)}`,
    }),
    'configure-pool': ({ paused }, pool) => {
      const [verb, done] =
        paused === undefined ? ['Change', 'Changed'] : paused ? ['Pause', 'Paused'] : ['Resume', 'Resumed'];
      return { title: `${verb} the pool ${names(pool)}`, accepted: `${done} the pool ${names(pool)}` };
    },
    'save-kubelet-config': ({ isNew }, config) => ({
      title: `${isNew ? 'Create' : 'Change'} the KubeletConfig ${names(config)}`,
      accepted: `Saved the KubeletConfig ${names(config)}`,
    }),
    'delete-kubelet-config': (_, config) => ({
      title: `Delete the KubeletConfig ${names(config)}`,
      accepted: `Deleting the KubeletConfig ${names(config)}`,
    }),
  },
  options: {
    'label-pool': ({ labels }, pool) => `Label the pool ${names(pool)} with ${formatLabelList(labels)}`,
  },
};
