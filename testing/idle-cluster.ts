import { GROUPS } from '@/sandbox/crds/define';
import { VERSION } from '@/sandbox/seed/templates';
import { VSPHERE_SPEC } from '@/testing/groups';
import type { TestSandbox } from '@/testing/sandbox';
import { unique } from '@/testing/unique';

/**
 * A Cluster whose only group is `default`, in a namespace of its own. The sandbox does not reconcile it, so it
 * has no machines, and a test may change it at will.
 */
export async function idleCluster({ management, apiVersion: version }: TestSandbox) {
  const namespace = unique('idle');
  const cluster = { namespace, name: 'shop' };
  const apiVersion = `${GROUPS.core}/${version}`;
  const metadata = { namespace, name: 'default' };
  async function template(group: string, kind: string, spec: object) {
    const type = { apiVersion: `${group}/${version}`, kind };
    await management.create({ ...type, metadata, spec: { template: { spec } } });
    return version === 'v1beta1' ? { ...type, ...metadata } : { apiGroup: group, kind, name: metadata.name };
  }

  await management.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } });
  await management.create({
    apiVersion,
    kind: 'Cluster',
    metadata: cluster,
    spec: {
      paused: false,
      infrastructureRef:
        version === 'v1beta1'
          ? { apiVersion: `${GROUPS.infrastructure}/${version}`, kind: 'VSphereCluster', ...cluster }
          : { apiGroup: GROUPS.infrastructure, kind: 'VSphereCluster', name: cluster.name },
    },
  });
  const machine = {
    clusterName: cluster.name,
    version: VERSION,
    infrastructureRef: await template(GROUPS.infrastructure, 'VSphereMachineTemplate', VSPHERE_SPEC),
    bootstrap: {
      configRef: await template(GROUPS.bootstrap, 'KubeadmConfigTemplate', { format: 'cloud-config' }),
    },
  };
  const spec = { clusterName: cluster.name, replicas: 3, selector: {}, template: { spec: machine } };
  await management.create({ apiVersion, kind: 'MachineDeployment', metadata, spec });
  return {
    cluster,
    stored: (name: string) => management.get(apiVersion, 'MachineDeployment', name, namespace),
    meddle: (name: string, patch: object) =>
      management.patch(apiVersion, 'MachineDeployment', name, patch, { namespace }),
    /** Leaves the other tests' lists of clusters as they were. */
    remove: () => management.delete(apiVersion, 'Cluster', cluster.name, namespace),
  };
}
