// Turns each KubeletConfig into a MachineConfig for every pool that it selects.
import { stringify } from 'yaml';
import { type JsonObject, mergeInto } from '@/sandbox/kube/json';
import { annotationOf, controlledBy, isDeleting, timestamp } from '@/sandbox/kube/object';
import type { Store } from '@/sandbox/kube/store';
import * as mco from '@/sandbox/openshift/api';
import type { KubeletConfig, MachineConfig, Pool } from '@/sandbox/openshift/api';

const SUFFIX = mco.key('mc-name-suffix');
const FORBIDDEN = ['cgroupDriver', 'clusterDNS', 'clusterDomain', 'featureGates', 'staticPodPath'];

function nextSuffix(store: Store, pool: Pool): number {
  const taken = store
    .list<KubeletConfig>('KubeletConfig')
    .filter(
      (other) =>
        mco.selects(other.spec.machineConfigPoolSelector, pool) && annotationOf(other, SUFFIX) !== undefined,
    );
  return Math.max(-1, ...taken.map((other) => Number(annotationOf(other, SUFFIX)))) + 1;
}

function faultOf(store: Store, config: KubeletConfig, [pool]: Pool[]): string | undefined {
  const { kubeletConfig = {}, autoSizingReserved } = config.spec;
  const forbidden = FORBIDDEN.find((name) => name in kubeletConfig);
  if (forbidden) return `${forbidden} may not be set`;
  if (autoSizingReserved && kubeletConfig.systemReserved) return 'autoSizingReserved excludes systemReserved';
  if (!pool) return 'no MachineConfigPool matches the selector';
  return annotationOf(config, SUFFIX) === undefined && nextSuffix(store, pool) > 9
    ? 'a pool takes ten KubeletConfigs at most'
    : undefined;
}

async function report(store: Store, config: KubeletConfig, fault: string | undefined): Promise<void> {
  const outcome = fault
    ? { type: 'Failure', status: 'False', message: `Error: ${fault}` }
    : { type: 'Success', status: 'True', message: 'Success' };
  const history = config.status?.conditions ?? [];
  const conditions =
    history.at(-1)?.message === outcome.message
      ? history
      : [...history, { ...outcome, lastTransitionTime: timestamp() }];
  await store.updateStatus(config, {
    conditions: conditions.slice(-3),
    observedGeneration: config.metadata.generation,
  });
}

export async function reconcileKubeletConfig(store: Store, seen: KubeletConfig): Promise<void> {
  if (isDeleting(seen)) return;
  const pools = store
    .list<Pool>('MachineConfigPool')
    .filter((pool) => mco.selects(seen.spec.machineConfigPoolSelector, pool));
  const fault = faultOf(store, seen, pools);
  if (fault || !pools[0]) return report(store, seen, fault);

  const suffix = annotationOf(seen, SUFFIX) ?? String(nextSuffix(store, pools[0]) || '');
  const config = await store.update(
    seen,
    ({ metadata }) => (metadata.annotations = { ...metadata.annotations, [SUFFIX]: suffix }),
  );
  const { kubeletConfig: { systemReserved, ...settings } = {}, autoSizingReserved } = config.spec;
  const files = [mco.file(mco.KUBELET_FILE, stringify(mergeInto(mco.KUBELET_DEFAULTS, settings)))];
  if (systemReserved || autoSizingReserved !== undefined)
    files.push(mco.reserveFile(systemReserved as JsonObject | undefined, autoSizingReserved));
  for (const {
    metadata: { name: role },
  } of pools) {
    await store.apply<MachineConfig>('machine-config-controller', {
      kind: 'MachineConfig',
      metadata: {
        name: `99-${role}-generated-kubelet${suffix && `-${suffix}`}`,
        labels: { [mco.key('role')]: role },
        annotations: mco.GENERATED,
        ownerReferences: [controlledBy(config)],
      },
      spec: { config: { ignition: mco.IGNITION, storage: { files } } },
    });
  }
  await report(store, config, undefined);
}
