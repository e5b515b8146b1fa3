import { ALL_ROUTES, PROVIDER_ROUTES, serveAdmission } from '@/sandbox/admission/server';
import { followClusterApi, type Simulation } from './api/simulation';
import { runClusterApi } from '@/sandbox/capi/controllers';
import type { ControlPlane } from '@/sandbox/host/control-plane';
import { Store } from '@/sandbox/kube/store';
import { runKubelets } from '@/sandbox/kubelet/kubelet';
import { serveLogs } from '@/sandbox/kubelet/logs';
import { runMachineConfigOperator } from '@/sandbox/openshift/operator';
import { runProvider } from '@/sandbox/provider/provider';
import { runKubeadmStandIns } from '@/sandbox/real/stand-ins';
import type { Setup } from '@/sandbox/scenarios';
import { seedIncidents } from '@/sandbox/seed/incidents/all';
import { IncidentCluster } from './seed/incidents/incident-cluster';
import { seedCluster } from '@/sandbox/seed/seed';
import { SHAPES } from '@/sandbox/seed/shapes';
import { seedStateful } from '@/sandbox/seed/stateful';
import { runCsiDrivers } from '@/sandbox/storage/provisioner';
import { followStorage } from '@/sandbox/storage/volumes';
import { waitFor } from '@/sandbox/wait';

/** Starts the simulators on running control planes, the management cluster's first, and seeds them. */
export async function simulate(
  planes: [ControlPlane, ...ControlPlane[]],
  setup: Setup,
  core: 'real' | 'simulated',
): Promise<void> {
  const store = new Store(planes[0].client);
  followClusterApi(store);
  const simulation: Simulation = { ...setup, store, workloads: new Map() };
  const clusters = planes.map((plane) => ({
    store,
    plane,
    workload: new Store(plane.client),
    withClass: SHAPES[plane.name].withClass ?? (setup.clusterClass && plane === planes.at(-1)),
    labels: setup.clusters === 'fleet' ? SHAPES[plane.name].labels : undefined,
  }));

  for (const { plane, workload } of clusters) {
    for (const kind of ['Namespace', 'Node', 'Pod']) workload.follow({ apiVersion: 'v1', kind });
    workload.follow({ apiVersion: 'apps/v1', kind: 'DaemonSet' });
    followStorage(workload);
    simulation.workloads.set(`${SHAPES[plane.name].namespace}/${plane.name}`, workload);
    runKubelets(workload);
    runCsiDrivers(workload);
    serveLogs(workload, plane.nodeTunnel, plane.serving);
  }
  await waitFor('the first lists', () =>
    [store, ...simulation.workloads.values()].every(({ synced }) => synced),
  );

  runProvider(simulation);
  await serveAdmission(simulation, planes[0], core === 'real' ? PROVIDER_ROUTES : ALL_ROUTES);
  (core === 'real' ? runKubeadmStandIns : runClusterApi)(simulation);
  await Promise.all(clusters.map(seedCluster));
  if (setup.openshift) await Promise.all(clusters.map(({ workload }) => runMachineConfigOperator(workload)));
  const main = clusters.at(-1);
  if (setup.stateful && main) await seedStateful(store, main.workload, SHAPES[main.plane.name]);
  if (setup.incidents && main)
    await seedIncidents(new IncidentCluster(store, main.workload, SHAPES[main.plane.name]));
}
