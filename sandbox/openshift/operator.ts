// The Machine Config Operator of one cluster, with the objects that an installation brings.
import { stringify } from 'yaml';
import { CONTROL_PLANE_ROLE } from '@/sandbox/api/names';
import { tolerate } from '@/sandbox/kube/client';
import { isTrue } from '@/sandbox/kube/conditions';
import { runController } from '@/sandbox/kube/controller';
import type { Node } from '@/sandbox/kube/core';
import { labelOf } from '@/sandbox/kube/object';
import type { Store } from '@/sandbox/kube/store';
import * as mco from '@/sandbox/openshift/api';
import type { KubeletConfig, MachineConfig, Pool } from '@/sandbox/openshift/api';
import { note, reconcileNode } from '@/sandbox/openshift/daemon';
import { reconcileKubeletConfig } from '@/sandbox/openshift/kubelet-config';
import { reconcilePool } from '@/sandbox/openshift/pool';
import { roleLabel } from '@/sandbox/seed/shapes';
import { type App, manifestsOf } from '@/sandbox/seed/workloads';
import { waitFor } from '@/sandbox/wait';

const toleratesAll = { tolerations: [{ operator: 'Exists' }] };
const COMPONENTS: App[] = [
  { id: 'openshift-machine-config-operator/machine-config-controller' },
  { id: 'openshift-machine-config-operator/machine-config-daemon', kind: 'DaemonSet', podSpec: toleratesAll },
  {
    id: 'openshift-machine-config-operator/machine-config-server',
    kind: 'DaemonSet',
    podSpec: { ...toleratesAll, nodeSelector: { [CONTROL_PLANE_ROLE]: '' } },
  },
];

const KUBELET_UNIT =
  '[Service]\nExecStart=/usr/bin/kubelet --config=/etc/kubernetes/kubelet.conf\n\n[Install]\nWantedBy=multi-user.target\n';

function baseConfigs(role: string): Record<string, MachineConfig['spec']> {
  const ignition = mco.IGNITION;
  const pullSecret = mco.file(
    '/var/lib/kubelet/config.json',
    '{"auths":{"registry.corp.example":{"auth":"c2FuZGJveA=="}}}',
  );
  return {
    [`00-${role}`]: {
      osImageURL: 'registry.corp.example/okd/stream-coreos:4.21',
      kernelArguments: ['systemd.unified_cgroup_hierarchy=1'],
      config: {
        ignition,
        storage: {
          files: [
            pullSecret,
            mco.file('/etc/sysctl.d/inotify.conf', 'fs.inotify.max_user_watches = 65536\n'),
          ],
        },
      },
    },
    [`01-${role}-kubelet`]: {
      config: {
        ignition,
        storage: { files: [mco.file(mco.KUBELET_FILE, stringify(mco.KUBELET_DEFAULTS))] },
        systemd: { units: [{ name: 'kubelet.service', enabled: true, contents: KUBELET_UNIT }] },
      },
    },
    // As on a cluster that was upgraded from 4.20.
    [`50-${role}-auto-sizing-disabled`]: { config: { ignition, storage: { files: [mco.reserveFile()] } } },
    [`99-${role}-ssh`]: {
      config: {
        ignition,
        passwd: { users: [{ name: 'core', sshAuthorizedKeys: ['ssh-ed25519 AAAAsandbox'] }] },
      },
    },
  };
}

async function seed(store: Store): Promise<void> {
  for (const role of ['master', 'worker']) {
    for (const [name, spec] of Object.entries(baseConfigs(role))) {
      const metadata = {
        name,
        labels: { [mco.key('role')]: role },
        annotations: name.endsWith('ssh') ? {} : mco.GENERATED,
      };
      await store.create<MachineConfig>({ kind: 'MachineConfig', metadata, spec });
    }
  }
  for (const name of ['master', 'worker', 'infra']) {
    // As on a real cluster, the custom pool has no label that a KubeletConfig could select.
    const labels = name === 'infra' ? {} : { [`pools.operator.${mco.GROUP}/${name}`]: '' };
    const spec = {
      nodeSelector: { matchLabels: { [name === 'master' ? CONTROL_PLANE_ROLE : roleLabel(name)]: '' } },
      machineConfigSelector: {
        matchExpressions: [
          { key: mco.key('role'), operator: 'In', values: name === 'infra' ? ['worker', name] : [name] },
        ],
      },
    };
    await store.create<Pool>({ kind: 'MachineConfigPool', metadata: { name, labels }, spec });
  }
  for (const manifest of COMPONENTS.flatMap(manifestsOf))
    await store.client.create(manifest).catch(tolerate(409));
}

export async function runMachineConfigOperator(store: Store): Promise<void> {
  for (const kind of mco.KINDS) store.follow({ apiVersion: `${mco.GROUP}/v1`, kind });
  await waitFor("the operator's first lists", () => store.synced);
  await seed(store);
  const on = (...kinds: string[]): { stores: Store[]; kinds(kind: string): boolean } => ({
    stores: [store],
    kinds: (kind) => kinds.includes(kind),
  });
  runController<KubeletConfig>({
    store,
    owns: on('KubeletConfig').kinds,
    wakesOn: on('MachineConfigPool'),
    reconcile: (config) => reconcileKubeletConfig(store, config),
  });
  runController<Pool>({
    store,
    owns: on('MachineConfigPool').kinds,
    wakesOn: on('MachineConfig', 'Node'),
    reconcile: (pool) => reconcilePool(store, pool),
  });
  runController<Node>({
    store,
    owns: on('Node').kinds,
    reconcile: (node, wakeAt) => reconcileNode(store, node, wakeAt),
  });

  await waitFor('the pools to be updated', () =>
    store.list<Pool>('MachineConfigPool').every((pool) => isTrue(pool, 'Updated')),
  );
  await waitFor('a degraded node', async () => {
    const node = store.list<Node>('Node').find((each) => labelOf(each, roleLabel('infra')) !== undefined);
    return (
      node &&
      note(store, node, {
        state: 'Degraded',
        reason: 'unexpected on-disk state: content mismatch for file "/etc/sysctl.d/inotify.conf"',
      })
    );
  });
}
