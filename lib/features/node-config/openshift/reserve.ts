/** The system reserve has a file of its own, which only those KubeletConfigs write that say something about it. */
import { omit, pick } from 'es-toolkit';
import { fieldsAt, listAt, stringAt, valueAt, withValue, type Fields } from '@/lib/base/path';
import type { Node } from '@/lib/kube/node';
import type { KubeObject } from '@/lib/kube/object';
import { parseVersion } from '@/lib/kube/version';
import { VALUE_PATHS, valuesOf, winnerOn } from './kubelet-config';

const DEFAULT_AMOUNTS = { cpu: '500m', memory: '1Gi', 'ephemeral-storage': '1Gi' };
const RESOURCES = Object.keys(DEFAULT_AMOUNTS);
/** OpenShift 4.21 has Kubernetes 1.34. */
const FIRST_AUTOMATIC_MINOR = 34;

export interface Reserve {
  automatic: boolean;
  amounts: Fields;
}

const reservedIn = (kubelet: Fields): Fields => fieldsAt(kubelet, ['systemReserved']) ?? {};

function amountsSetBy(config: KubeObject | undefined): Fields {
  return pick(reservedIn(valuesOf(config).kubelet), RESOURCES);
}

/** The KubeletConfig whose reserve a pool's nodes get. It need not be the one whose other settings they get. */
export function reserveWinnerOn(
  pool: KubeObject,
  pools: KubeObject[],
  configs: KubeObject[],
): KubeObject | undefined {
  const setsReserve = (config: KubeObject): boolean =>
    valueAt(config, VALUE_PATHS.autoSizingReserved) !== undefined ||
    Object.keys(amountsSetBy(config)).length > 0;
  return winnerOn(pool, pools, configs.filter(setsReserve));
}

/** A cluster that was upgraded from 4.20 keeps its fixed reserve through a MachineConfig. */
function isAutomaticByDefault(pool: KubeObject, nodes: Node[]): boolean {
  const sources = listAt(pool, ['spec', 'configuration', 'source']).map((source) =>
    stringAt(source, ['name']),
  );
  return (
    !['master', 'arbiter'].includes(pool.metadata.name) &&
    !sources.some((name) => name?.endsWith('-auto-sizing-disabled')) &&
    nodes.some(({ version }) => (parseVersion(version)?.minor ?? 0) >= FIRST_AUTOMATIC_MINOR)
  );
}

export function reserveOf(pool: KubeObject, nodes: Node[], winner: KubeObject | undefined): Reserve {
  return {
    automatic: winner ? valuesOf(winner).autoSizingReserved : isAutomaticByDefault(pool, nodes),
    amounts: { ...DEFAULT_AMOUNTS, ...amountsSetBy(winner) },
  };
}

/** The kubelet's settings, with the reserve's file in place of what they say about it themselves. */
export function withReserve(kubelet: Fields, { amounts }: Reserve): Fields {
  return withValue(kubelet, ['systemReserved'], { ...omit(reservedIn(kubelet), RESOURCES), ...amounts });
}
