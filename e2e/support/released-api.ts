// A console on a sandbox in which every documented field of the JSON API has a value somewhere.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { restoreObjects } from '@/compatibility/records';
import { freePort } from '@/sandbox/host/ports';
import type { Json } from '@/testing/admin-client';
import { coreOf } from '@/testing/groups';
import type { TestSandbox } from '@/testing/sandbox';
import { type RunningConsole, spawnConsole, startConsole } from './console';

const term = (key: string, value: string) => ({ labelSelector: { matchLabels: { [key]: value } } });

const TERMS = {
  scheduling: {
    nodeAffinity: {
      required: [term('kubernetes.io/os', 'linux')],
      preferred: [{ weight: 5, term: term('disk', 'ssd') }],
    },
    tolerations: [{ key: 'dedicated', value: 'analytics', effect: 'NoSchedule' }],
  },
};

/** Makes a change with the installed command, and resolves to its line in the audit log. */
async function setPlacement({ kubeconfigs }: TestSandbox) {
  const file = path.join(path.dirname(kubeconfigs.management), 'terms.json');
  writeFileSync(file, JSON.stringify(TERMS));
  const command = spawnConsole({
    kubeconfig: kubeconfigs.management,
    flags: ['placement', 'set', 'analytics', '--cluster=fleet/production', '--yes', '-f', file],
  });
  expect(await command.exited, command.output()).toBe(0);
  return JSON.parse(/^\{.*"msg":"change".*$/m.exec(command.output())?.[0] ?? 'null');
}

export async function startReleasedApi(sandbox: TestSandbox) {
  const { management, workload, kubeconfigs } = sandbox;
  for (const file of ['history', 'family', 'placement']) await restoreObjects(management, '09455a8', file);
  const patch = (kind: string, namespace: string, name: string, body: object, subresource?: string) =>
    management.patch(coreOf(sandbox), kind, name, body, { namespace, subresource });

  // No controller reports on a restored Cluster.
  const paused = {
    type: 'Paused',
    status: 'True',
    reason: 'Paused',
    message: '',
    lastTransitionTime: new Date(),
  };
  await patch('Cluster', 'family', 'shop', { spec: { paused: true } });
  await patch('Cluster', 'family', 'shop', { status: { conditions: [paused] } }, 'status');
  await patch('MachineDeployment', 'family', 'web', { spec: { paused: true } });
  // A change that the history has not recorded.
  await patch('MachineDeployment', 'history', 'web', {
    spec: { template: { spec: { failureDomain: 'zone-c' } } },
  });
  await workload.create({
    apiVersion: 'machineconfiguration.openshift.io/v1',
    kind: 'KubeletConfig',
    metadata: { name: 'for-no-pool' },
    spec: { machineConfigPoolSelector: { matchLabels: { pool: 'none' } }, kubeletConfig: { maxPods: 200 } },
  });

  const auditLine = await setPlacement(sandbox);
  const metricsPort = await freePort();
  const app = await startConsole({
    kubeconfig: kubeconfigs.management,
    flags: [`--metrics-port=${metricsPort}`],
  });
  return { ...app, auditLine, metricsUrl: `http://127.0.0.1:${metricsPort}/metrics` };
}

/** A path that does not begin with a slash is below fleet/production. `query` is added to what it has. */
export async function ask({ url, token }: RunningConsole, route: string, query: Record<string, string> = {}) {
  const address = new URL(route, `${url}/api/clusters/fleet/production/`);
  for (const [name, value] of Object.entries(query)) address.searchParams.set(name, value);
  const response = await fetch(address, { headers: token ? { authorization: `Bearer ${token}` } : {} });
  expect(response.headers.get('content-type'), route).toContain('application/json');
  return { status: response.status, body: (await response.json()) as Json };
}
