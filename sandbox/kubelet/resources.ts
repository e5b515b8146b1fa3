import { type JsonObject, valueAt } from '@/sandbox/kube/json';
import type { Labels } from '@/sandbox/kube/object';

const SCALES: Record<string, number> = {
  '': 1,
  m: 1e-3,
  k: 1e3,
  M: 1e6,
  G: 1e9,
  Ki: 2 ** 10,
  Mi: 2 ** 20,
  Gi: 2 ** 30,
  Ti: 2 ** 40,
};

/** A quantity, or a percentage of `whole`. */
function amountOf(value: unknown, whole = 0): number {
  const [, digits = '0', suffix = ''] = /^([\d.]+)(.*)$/.exec(String(value)) ?? [];
  return Number(digits) * (suffix === '%' ? whole / 100 : (SCALES[suffix] ?? 0));
}

/** What a kubelet with this configuration reports. It keeps no disk back, so that sizes read as they were given. */
export function resourcesUnder(
  hardware: Labels,
  config: JsonObject,
): { capacity: Labels; allocatable: Labels } {
  const capacity = { ...hardware, pods: String(config.maxPods ?? 110) };
  const left = (name: string): number =>
    ['systemReserved', 'kubeReserved'].reduce(
      (rest, reserve) => rest - amountOf(valueAt(config, `${reserve}.${name}`)),
      amountOf(hardware[name]),
    );
  const thresholds = (config.evictionHard ?? { 'memory.available': '100Mi' }) as JsonObject;
  const memory = left('memory') - amountOf(thresholds['memory.available'], amountOf(hardware.memory));
  return {
    capacity,
    allocatable: {
      ...capacity,
      cpu: `${Math.max(Math.round(left('cpu') * 1000), 0)}m`,
      memory: `${Math.max(Math.floor(memory / 1024), 0)}Ki`,
    },
  };
}
