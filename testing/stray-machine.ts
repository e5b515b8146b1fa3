import type { Stored } from '@/testing/admin-client';
import type { TestSandbox } from '@/testing/sandbox';

/** A Machine whose Cluster does not exist, with no owner and no status. */
export function strayMachine({ apiVersion }: TestSandbox, name: string): Stored {
  const infrastructureRef = { apiGroup: 'infrastructure.cluster.x-k8s.io', kind: 'VSphereMachine', name };
  return {
    apiVersion: `cluster.x-k8s.io/${apiVersion}`,
    kind: 'Machine',
    metadata: { name },
    spec: { clusterName: 'retired', bootstrap: { dataSecretName: name }, infrastructureRef },
  };
}
