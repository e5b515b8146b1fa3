import { ALL_ROUTES, PROVIDER_ROUTES, serveAdmission } from '@/sandbox/admission/server';
import { followClusterApi, type World } from '@/sandbox/api/world';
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
import { Stage } from '@/sandbox/seed/incidents/stage';
import { seedCluster } from '@/sandbox/seed/seed';
import { SHAPES } from '@/sandbox/seed/shapes';
import { waitFor } from '@/sandbox/wait';

/** Starts the three simulators on running control planes, the management cluster's first, and seeds them. */
export async function simulate(
  planes: [ControlPlane, ...ControlPlane[]],
  setup: Setup,
  core: 'real' | 'simulated',
): Promise<void> {
  const store = new Store(planes[0].client);
  followClusterApi(store);
  const world: World = { ...setup, store, workloads: new Map() };
  const clusters = planes.map((plane) => ({
    store,
    plane,
    workload: new Store(plane.client),
    withClass: setup.clusterClass && plane === planes.at(-1),
  }));

  for (const { plane, workload } of clusters) {
    for (const kind of ['Node', 'Pod']) workload.follow({ apiVersion: 'v1', kind });
    world.workloads.set(`${SHAPES[plane.name].namespace}/${plane.name}`, workload);
    runKubelets(workload);
    serveLogs(workload, plane.nodeTunnel, plane.serving);
  }
  await waitFor('the first lists', () => [store, ...world.workloads.values()].every(({ synced }) => synced));

  runProvider(world);
  await serveAdmission(world, planes[0], core === 'real' ? PROVIDER_ROUTES : ALL_ROUTES);
  (core === 'real' ? runKubeadmStandIns : runClusterApi)(world);
  await Promise.all(clusters.map(seedCluster));
  if (setup.openshift) await Promise.all(clusters.map(({ workload }) => runMachineConfigOperator(workload)));
  const main = clusters.at(-1);
  if (setup.incidents && main) await seedIncidents(new Stage(store, main.workload, SHAPES[main.plane.name]));
}
