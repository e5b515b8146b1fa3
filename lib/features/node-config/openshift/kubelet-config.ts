/** KubeletConfigs do not merge: each writes the kubelet's whole file, and on a pool the last one wins. */
import type { KubeletConfigValues } from '@/lib/features/node-config/schemas';
import { conditionsAt, type Condition } from '@/lib/kube/conditions';
import type { KubeObject } from '@/lib/kube/object';
import { fieldsAt, stringMapAt, valueAt, type Path } from '@/lib/base/path';
import { blocker, type Finding } from '@/lib/plan/finding';
import { noted } from '@/lib/kube/machine-config-operator';
import { selects, takesRole } from './pool';

export const SELECTOR_PATH: Path = ['spec', 'machineConfigPoolSelector'];
export const HIGHEST_SUFFIX = 9;

export const VALUE_PATHS: Record<keyof KubeletConfigValues, Path> = {
  selector: [...SELECTOR_PATH, 'matchLabels'],
  kubelet: ['spec', 'kubeletConfig'],
  autoSizingReserved: ['spec', 'autoSizingReserved'],
};

export function valuesOf(config: KubeObject | undefined): KubeletConfigValues {
  return {
    selector: stringMapAt(config, VALUE_PATHS.selector),
    kubelet: fieldsAt(config, VALUE_PATHS.kubelet) ?? {},
    autoSizingReserved: valueAt(config, VALUE_PATHS.autoSizingReserved) === true,
  };
}

export function matchesPool(config: KubeObject, pool: KubeObject): boolean {
  return selects(valueAt(config, SELECTOR_PATH), pool.metadata.labels);
}

/** Its conditions are a history. */
export const latestCondition = (config: KubeObject): Condition | undefined => conditionsAt(config).at(-1);

/** The N of `99-<pool>-generated-kubelet-N`, or `undefined` while the operator has made nothing of it. */
export function suffixOf(config: KubeObject): number | undefined {
  const suffix = noted(config, 'mc-name-suffix');
  return suffix === undefined ? undefined : Number(suffix) || 0;
}

const REFUSED = ['cgroupDriver', 'clusterDNS', 'clusterDomain', 'featureGates', 'staticPodPath'];
export const REFUSED_BY_SOME: Path[] = [['failSwapOn'], ['memorySwap', 'swapBehavior']];

/** What the operator's controller refuses, long after the API server has accepted it. */
export function refusals({ kubelet, autoSizingReserved }: KubeletConfigValues): Finding[] {
  const sizing = autoSizingReserved && kubelet.systemReserved !== undefined;
  return [
    ...REFUSED.filter((setting) => kubelet[setting] !== undefined).map((setting) =>
      blocker('invalid/refused-kubelet-setting', [], { setting }, { field: 'kubelet', path: [setting] }),
    ),
    ...(sizing
      ? [
          blocker(
            'invalid/reserve-with-auto-sizing',
            [],
            {},
            { field: 'kubelet', path: ['systemReserved', 'memory'] },
          ),
        ]
      : []),
  ];
}

/** The one whose settings a pool's nodes get. A pool's own come before those that it inherits from worker. */
export function winnerOn(
  pool: KubeObject,
  pools: KubeObject[],
  configs: KubeObject[],
): KubeObject | undefined {
  const effective = configs.filter(
    (config) =>
      !config.metadata.deletionTimestamp &&
      (suffixOf(config) !== undefined || refusals(valuesOf(config)).length === 0),
  );
  const order = (config: KubeObject): number => suffixOf(config) ?? HIGHEST_SUFFIX + 1;
  const lastOn = (source: KubeObject): KubeObject[] =>
    effective
      .filter((config) => matchesPool(config, source))
      .sort((a, b) => order(a) - order(b))
      .slice(-1);
  const inherited = pools.filter((other) => other !== pool && takesRole(pool, other.metadata.name));
  return [pool, ...inherited].flatMap(lastOn)[0];
}
