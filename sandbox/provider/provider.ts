import type { Infrastructure } from '@/sandbox/api/types';
import { failureDomains } from '@/sandbox/api/v1beta1';
import { isInfrastructure, workloadOf, type Simulation } from '@/sandbox/api/simulation';
import { defineCrd, GROUPS } from '@/sandbox/crds/define';
import { openObject } from '@/sandbox/crds/schema';
import { tolerate } from '@/sandbox/kube/client';
import { runController } from '@/sandbox/kube/controller';
import type { KubeObject } from '@/sandbox/kube/object';
import type { Store } from '@/sandbox/kube/store';
import { hasNewerContract, provisionedStatus } from '@/sandbox/provider/contract';
import { VirtualMachines, ZONES } from '@/sandbox/provider/machines';

/** Plays every infrastructure provider that is installed, now or later. */
export function runProvider(simulation: Simulation): void {
  const { store } = simulation;
  const machines = new VirtualMachines(simulation);
  runController<Infrastructure>({
    store,
    owns: (kind) => isInfrastructure(store, kind, 'Machine'),
    wakesOn: { stores: [store], kinds: (kind) => kind === 'Machine' || kind === 'ShturvalHost' },
    reconcile: (vm) => machines.reconcile(vm),
  });
  runController<Infrastructure>({
    store,
    owns: (kind) => isInfrastructure(store, kind, 'Cluster'),
    reconcile: async (cluster) => workloadOf(simulation, cluster) && provisionCluster(store, cluster),
  });
  runController({
    store,
    owns: (kind) => isInfrastructure(store, kind, 'MachineTemplate'),
    reconcile: (template) => ensureMachineKind(store, template),
  });
}

function provisionCluster(store: Store, cluster: Infrastructure): Promise<unknown> {
  const domains = ZONES.map((name) => ({ name, controlPlane: true }));
  return store.updateStatus(cluster, {
    ...provisionedStatus(store, cluster),
    failureDomains: hasNewerContract(store, cluster) ? domains : failureDomains.down(domains),
  });
}

/** Of some providers only the template's CRD is at hand, yet its clones need a kind too. */
async function ensureMachineKind(store: Store, template: KubeObject): Promise<void> {
  const kind = template.kind.replace(/Template$/, '');
  if (store.apiVersionOf(kind)) return;
  const version = template.apiVersion.replace(/.*\//, '');
  const spec = openObject('A machine, with whatever fields its template has.');
  await store.client
    .create(defineCrd({ group: GROUPS.infrastructure, kind, version, spec }))
    .catch(tolerate(409));
}
